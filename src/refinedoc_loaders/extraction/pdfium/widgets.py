"""The form fields of a PDFium page."""

from typing import Any

import pypdfium2.raw as raw

from refinedoc_loaders.extraction.backend import FormField
from refinedoc_loaders.extraction.pdfium.bindings import read_utf16_result

_BUTTON_TYPES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICE_TYPES = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_INVISIBLE_FLAGS = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


def read_fields(form: Any, page: Any) -> list[FormField]:
    fields = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        widget = raw.FPDFPage_GetAnnot(page, index)
        if (
            raw.FPDFAnnot_GetSubtype(widget) == raw.FPDF_ANNOT_WIDGET
            and not raw.FPDFAnnot_GetFlags(widget) & _INVISIBLE_FLAGS
        ):
            value, box = _get_field_value(form, widget), raw.FS_RECTF()
            if value is not None and raw.FPDFAnnot_GetRect(widget, box):
                (left, right), (bottom, top) = sorted([box.left, box.right]), sorted([box.bottom, box.top])
                fields.append(FormField((left, bottom, right, top), value))
        raw.FPDFPage_CloseAnnot(widget)
    return fields


def _get_field_value(form: Any, widget: Any) -> str | bool | None:
    field_type = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if field_type in _BUTTON_TYPES:
        appearance_state, value = (
            read_utf16_result(raw.FPDFAnnot_GetStringValue, widget, key) for key in (b"AS", b"V")
        )
        return (appearance_state or value) not in ("", "Off")
    if field_type in _CHOICE_TYPES:
        options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
        selected_options = [option for option in options if raw.FPDFAnnot_IsOptionSelected(form, widget, option)]
        if selected_options:
            return ", ".join(
                read_utf16_result(raw.FPDFAnnot_GetOptionLabel, form, widget, option) for option in selected_options
            )
    elif (
        field_type != raw.FPDF_FORMFIELD_TEXTFIELD
        or raw.FPDFAnnot_GetFormFieldFlags(form, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    ):
        return None
    return read_utf16_result(raw.FPDFAnnot_GetFormFieldValue, form, widget)
