"""What a lexicon's ICD patterns cover, which of them name no code, and which siblings they leave out."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from nlp_pheno.codes import normalise, system_title
from nlp_pheno.definitions.code_sets import Codes, by_system
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.sources import Location, Mistake, Sourced
from nlp_pheno.vocabulary.descriptions import DESCRIBED, covered, describe_pattern, descriptions, named, subdivisions
from nlp_pheno.vocabulary.names import key

_MOST_SIBLINGS = 4


@dataclass
class CodeCheck:
    """What each ICD pattern covers, the patterns that match no code, and the related codes left out."""

    coverage: list[str] = field(default_factory=list)
    unknown: list[Mistake] = field(default_factory=list)
    siblings: list[Mistake] = field(default_factory=list)


def check_codes(lexicon: Lexicon, source: Sourced) -> CodeCheck:
    """Check a lexicon's ICD patterns against the official code lists."""
    check, taken = CodeCheck(), defaultdict[str, set[str]](set)
    own: dict[str, set[str]] = defaultdict(set)
    edited = set()
    for location, codes in _lists(lexicon):
        for system, patterns in by_system(codes).items():
            for index, pattern in enumerate(patterns if system in DESCRIBED else ()):
                # National variants add characters to the WHO's codes.
                found = covered(system, normalise(pattern)[:4] if system == "icd10who" else pattern)
                taken[system].update(found)
                place = source.find([*location, system, index])
                own[system].update(found if location == ("codes",) else ())
                # What a bundled lexicon leaves out, it leaves out on purpose.
                if location == ("codes",) and not place.file.startswith("lexicons/"):
                    edited.add(system)
                if found:
                    count = f" ({len(found):,} codes)" * (len(found) > 1)
                    title = describe_pattern(system, pattern) or descriptions(system)[found[0]]
                    check.coverage.append(f"{'.'.join(map(str, location))} {system} {pattern}: {title}{count}")
                else:
                    message = f"`{pattern}` covers no {system_title(system)} code"
                    check.unknown.append(Mistake(place, f"{message}; find one with `nlp-pheno codes WORDS`"))
    for system in sorted(edited):
        if missing := _siblings(system, own[system], taken[system], lexicon.title or lexicon.name):
            listed = "; ".join(named(system, code) for code in missing[:_MOST_SIBLINGS])
            listed += f", and {len(missing) - _MOST_SIBLINGS} more" * (len(missing) > _MOST_SIBLINGS)
            message = f"these stand beside its codes, and are left out: {listed}. List them, or under `ignore_codes`"
            check.siblings.append(Mistake(source.find(["codes", system]), message))
    return check


def _lists(lexicon: Lexicon) -> Iterator[tuple[Location, Codes]]:
    for name in ("codes", "ignore_codes", "exclude_codes", "seed_codes", "history_codes"):
        yield (name,), getattr(lexicon, name)
    yield from ((("concepts", name, "codes"), concept.codes) for name, concept in lexicon.concepts.items())
    for concept, categories in lexicon.categories.items():
        yield from ((("concepts", concept, "categories", name, "codes"), c.codes) for name, c in categories.items())
    yield from ((("code_groups", name, "codes"), group.codes) for name, group in lexicon.code_groups.items())


def _siblings(system: str, own: set[str], listed: set[str], title: str) -> list[str]:
    """Codes of the same category whose titles hold the condition's name, or all the rest if most of it is taken."""
    wanted, missing = key(title.replace("_", " ")), []
    for category in sorted({code[:3] for code in own}):
        codes = subdivisions(system, category)
        rest = [code for code in codes if code not in listed]
        is_mostly_taken = 4 * len(rest) <= len(codes)
        titles = {code: descriptions(system)[code].partition(" without")[0] for code in rest}
        missing += [code for code in rest if is_mostly_taken or wanted <= key(titles[code])]
    return missing
