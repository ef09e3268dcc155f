"""The few words that documents everywhere use for their own parts."""

import re
from typing import Literal

SectionKind = Literal["body", "contents", "index", "references"]


def _index_words(*rows: str, start: int = 0) -> dict[str, int]:
    return {word: index for index, row in enumerate(rows, start) for word in row.split()}


DIVISION_RANKS = _index_words(
    "book volume livre libro buch книга 編 编 篇 편",
    "part partie parte teil deel часть частина bölüm title titre título titolo titel 部 部分",
    "appendix annex annexe anexo apéndice apêndice anhang anlage allegato appendice bijlage приложение "
    "schedule exhibit attachment",
    "chapter chapitre capítulo capitolo kapitel hoofdstuk rozdział глава розділ "
    "bab chương κεφάλαιο unit module lesson leçon الفصل פרק अध्याय subpart 章 장",
    "section sec sección seção secção sezione abschnitt afdeling раздел item 節 节 절",
    "subsection unterabschnitt 款 관",
    "article art artículo artigo articolo artikel статья стаття "
    "artykuł článek madde pasal điều άρθρο المادة مادة סעיף clause cláusula rule note step § 条 條 조",
)

NUMBER_WORDS = _index_words(
    "one first premier première primero primera primo primeiro único única preliminar",
    "two second deuxième segundo segunda secondo",
    "three third troisième tercero tercera terzo terceiro",
    "four fourth quatrième cuarto cuarta quarto",
    "five fifth cinquième quinto quinta",
    "six sixth sexto sexta",
    "seven seventh séptimo séptima",
    "eight eighth octavo octava",
    "nine ninth noveno novena",
    "ten tenth décimo décima",
    *"eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty".split(),  # noqa: SIM905
    start=1,
)

# These are compared with `match_key` of a title: lower case, without its number, spaces or punctuation.
_NAMES: dict[SectionKind, str] = {
    "contents": "contents tableofcontents tableofcontent content inhalt inhaltsverzeichnis sommaire tabledesmatières "
    "índice indice contenido contenidos sumário sommario inhoud inhoudsopgave spistreści содержание оглавление "
    "目录 目錄 目次 목차 차례 תוכןעניינים תוכןהעניינים المحتويات listoffigures listoftables listofexamples",
    "index": "index subjectindex authorindex generalindex conceptindex stichwortverzeichnis "
    "предметныйуказатель 索引 색인",
    "references": "references bibliography workscited literaturecited literatur literaturverzeichnis références "
    "bibliographie referencias referências bibliografía bibliografia литература списоклитературы 参考文献 참고문헌",
}
SECTION_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
ABSTRACTS = frozenset({"abstract", "résumé", "resumen", "resumo", "zusammenfassung", "аннотация", "摘要"})
CONVENTIONAL_TITLES = frozenset(
    "introduction preface foreword summary executivesummary overview background methods results discussion "  # noqa: SIM905
    "conclusion conclusions acknowledgements acknowledgments appendix glossary notes preamble recitals "
    "einleitung vorwort introducción preámbulo prefacio introdução введение предисловие заключение "
    "前言 序言 引言 はじめに".split()
).union(SECTION_KINDS, ABSTRACTS)

FIGURE_WORDS = "fig|figure|figura|abb|abbildung|chart|graph|diagram|scheme|plate|рис|рисунок|图|圖|図|그림"
CAPTION_WORDS = f"{FIGURE_WORDS}|tab|table|tableau|tabelle|tabla|tabela|listing|algorithm|таблица|表|표"
ADMONITION = re.compile(
    r"(?i)\W*(?:notes?|warning|caution|danger|notice|important|tip|hint|attention|remarque|hinweis|achtung|nota"
    r"|примечание|注意?|警告|提示|说明"
    r"|sources?|examples?(?=:)|keywords?|proof|theorem [\d.]+|lemma [\d.]+)\s?(?:[:：!.]|$)"
)
# The stems of words that name a kind of document, as titles do, and of those that name its issuer or its publication.
DOCUMENT_TYPE = re.compile(
    r"(?i)\b(?:act\b|agreement|analys|assessment|code\b|complaint|conditions|constitu|contra[ct]|c[óo]di[gc]|convention"
    r"|circula|decree|decreto|d[ée]cret|directiv|edital|form\b|framework|gu[ií]a|guid[aei]|handb[ou]|informe|instruc|law\b"
    r"|le[iy]\b|legge|loi\b|manu[ae]l|notice|ordinance|ordonnance|petition|plan\b|pol[ií][ct]|procedur|ra?e?p+ort|relat[óo]rio"
    r"|r[eè]g[uo]?la?e?[mt]|rules|specifica|standard\b|statut|strateg|tender|terms|whitepaper|peraturan|undang|ustawa"
    r"|закон|кодекс|отч[её]т|положение|руководство|инструкция)|anleitung|bericht|gesetz|ordnung|richtlinie|vertrag|satzung"
    r"|قانون|قرار|مرسوم|دليل|تقرير|手册|报告|条例|办法|指南|規[則程]|説明書|報告書|규[정칙]|보고서|안내|정관"
)
ISSUER = re.compile(
    r"(?i)\b(?:agen[cz]|authority|azienda|bank\b|cent(?:er|re|ro)\b|college|commission\b|committee|corporation|council"
    r"|court\b|d[ei]part[ai]?ment|facult|foundation|gmbh|govern[mo]|gobierno|inc\b|institut|istitut|llc|ltd|minist"
    r"|office\b|prefeitura|re[p]ubli|rep[úu]b+lica|secretar|tribunal|universi|journal|ga[zc]et|gazzetta|publi[cs]h?[ae]d"
    r"|manuscript|filed\b|release\b|министерство|университет|факультет|федерац)|جمهورية|وزارة|جامعة|大学|公司|株式会社|대학교"
)
# Opens the title of an annex, an exhibit or a similar attached document.
ATTACHMENT = re.compile(
    r"(?i)\W{0,2}(?:append|annex|anex|anhang|anlage|ap[éê]ndice|allegat|bijlage|lampiran|załącznik|приложени|schedule"
    r"|exhibit|attachment|addendum|enclosure|ملحق|附[录錄则則件]|付録|別[紙表]|부 ?칙|별 ?[표지첨])"
)
CONTINUED = re.compile(r"(?i)[(–—-]\s?(?:continued|cont[’']?d?\.?|suite|continuación|fortsetzung|続き|续)\)?$")
# A title seldom stops on one of these, so a line that does runs on.
LINKING_WORDS = frozenset(
    "a an the of and or to in on for with by at as that is are from "  # noqa: SIM905
    "de la le les des du et der die das und von y el".split()
)
