"""Schedule tasks in other processes. `pipeline` supplies the tasks; no module here imports a stage."""
