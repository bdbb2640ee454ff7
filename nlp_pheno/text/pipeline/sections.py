"""Joining the sections of a site's rules with the layout's, and showing them as medspaCy's Sections."""

from bisect import bisect_right
from collections.abc import Sequence

from spacy.tokens import Doc

from nlp_pheno.text.grammar import Grammar
from nlp_pheno.text.medspacy_import import SECTION_MEANINGS, Section, SectionRule
from nlp_pheno.text.mention import Mention, Reason
from nlp_pheno.text.pipeline.site.sections import Title
from nlp_pheno.text.pipeline.tokens import Note
from nlp_pheno.text.segmentation import layout as ours
from nlp_pheno.text.segmentation.labels import key

# medspaCy cannot read back a stored section that has no rule.
_NO_RULE = SectionRule("", "none")
# Our names for medspaCy's categories. Lexicons select by ours, so a rule that repeats a heading does not rename it.
_OUR_NAMES = {
    "family_history": "family",
    "past_medical_history": "past_history",
    "social_history": "social",
    "problem_list": "problems",
    "physical_exam": "exam",
    "allergy": "allergies",
    **dict.fromkeys(("history_of_present_illness", "chief_complaint", "hospital_course"), "history"),
    **dict.fromkeys(("observation_and_plan", "diagnoses"), "assessment"),
    **dict.fromkeys(("patient_instructions", "patient_education", "education"), "instructions"),
}

Headed = Title | ours.Section


def joined(layout: ours.Layout, titles: Sequence[Title]) -> list[Headed]:
    """All of a note's sections in order. Of two titles that overlap the longer stays, else the site's."""
    theirs, kept = dict.fromkeys(titles), []
    for section in layout.sections():
        rivals = [title for title in theirs if title.start < section.label.end and section.start < title.title_end]
        if all(_gives_way(layout.text, title, section) for title in rivals):
            kept.append(section)
            for title in rivals:
                del theirs[title]
    return sorted([*theirs, *kept], key=lambda section: section.start)


def _gives_way(text: str, title: Title, section: ours.Section) -> bool:
    own, other = key(text[title.start : title.title_end]), key(text[section.start : section.label.end])
    category, is_from_file = title.rule.category.lower(), "id" in (title.rule.metadata or {})
    repeats = is_from_file and _OUR_NAMES.get(category, category) == section.heading.section
    return len(own) < len(other) or (own == other and repeats and title.rule.max_scope is None)


def place(grammar: Grammar, layout: ours.Layout, mentions: list[Mention], sections: Sequence[Headed]) -> None:
    """Set each mention's section, and what that means for it. Any title ends the section before it."""
    starts = [section.start for section in sections]
    for mention in mentions:
        title = sections[index - 1] if (index := bisect_right(starts, mention.start)) else None
        if not isinstance(title, Title):
            grammar.place(layout, mention, layout.section(mention.start))
        elif mention.start >= title.end:
            grammar.place(layout, mention, None)
        else:
            mention.section = category = title.rule.category
            if means := _meaning(grammar, category.lower(), grammar.kind_of(layout, mention)):
                rule = (title.rule.metadata or {}).get("id", category)
                mention.heading = means, Reason(rule, layout.text[title.start : title.title_end])


def _meaning(grammar: Grammar, category: str, kind: str) -> str | None:
    heading = next((each for each in grammar.rules.headings if each.section == category), None)
    if not heading:
        return SECTION_MEANINGS.get(category)
    return heading.means if not heading.only_for or kind in heading.only_for else None


def show_sections(doc: Doc, sections: Sequence[Headed]) -> None:
    """Set medspaCy's `sections` on the Doc and `section` on each token, once the mentions are placed."""
    note, shown, done = Note.of(doc), [], 0
    opened: dict[int | None, Section] = {}
    for each, following in zip(sections, [*sections[1:], None], strict=False):
        if isinstance(each, Title):
            rule, title_end, parent = each.rule, each.title_end, opened.get(each.parent)
        else:
            rule = SectionRule(note.layout.text[each.start : each.label.end], each.heading.section)
            title_end, parent = each.label.end, None
        start, body = note.tokens(each.start, title_end)
        end = note.token_from(min(each.end, following.start) if following else each.end)
        opened[each.start] = Section(rule.category, start, body, body, end, parent, rule)
        shown += [*_untitled(done, start), opened[each.start]]
        done = end
    doc._.sections = [*shown, *_untitled(done, len(doc))]
    for section in doc._.sections:
        for token in doc[slice(*section.section_span)]:
            token._.section = section
    # In an exam told in prose, a mention has a section of its own.
    for mention in note.mentions or []:
        if mention.section != (span := note.span(doc, mention))[0]._.section.category:
            for token in span:
                token._.section = Section(mention.section, span.start, span.start, span.start, span.end, rule=_NO_RULE)


def _untitled(start: int, end: int) -> list[Section]:
    return [Section(None, start, start, start, end, rule=_NO_RULE)] if start < end else []
