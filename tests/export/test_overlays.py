from refinedoc_loaders.export.overlays import iter_overlays
from refinedoc_loaders.model.blocks import Block, SourceSpan


def test_paragraph_across_columns_has_two_ordered_overlays(guide):
    spans = (
        SourceSpan(0, 1, 72, 700, 290, 710),
        SourceSpan(2, 1, 72, 712, 290, 722),
        SourceSpan(4, 1, 320, 72, 540, 82),
    )
    page = type(guide.pages[0])(1, "1", 612, 792, (), (Block("paragraph", "a b c", spans),))
    assert [(overlay.label, overlay.box.x0 > 300) for overlay in iter_overlays(page)] == [("1", False), ("2", True)]
