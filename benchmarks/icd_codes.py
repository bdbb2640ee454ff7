"""Check that every ICD code of the bundled lexicons is in the CMS code lists, or was before it was retired."""

import argparse
import csv
import gzip
import re
import sys
from pathlib import Path

from nlp_pheno.codes import pattern_regex
from nlp_pheno.definitions.code_sets import by_system
from nlp_pheno.definitions.loading import bundled_lexicons, load_lexicon

LISTS = {
    "icd9cm": "*LONG_DX*.gz",
    "icd9proc": "*LONG_SG*.gz",
    "icd10cm": "icd10cm-codes*.gz",
    "icd10pcs": "icd10pcs-codes*.gz",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, help="the CMS lists, gzipped, with a code and its description on each line"
    )
    parser.add_argument("--show", action="store_true", help="print what each pattern takes")
    parser.add_argument("-p", "--phenotype", action="append", help="a lexicon, in place of all the bundled ones")
    args = parser.parse_args()
    lists = {
        system: gzip.decompress(next(args.folder.glob(name)).read_bytes()).decode("latin-1")
        for system, name in LISTS.items()
    }
    # Old records hold codes that were since split, such as E88.81. The General Equivalence Mappings still list those.
    mapped = gzip.decompress(next(args.folder.glob("icd10cmtoicd9gem*.gz")).read_bytes()).decode("latin-1")
    current = {line.partition(" ")[0] for line in lists["icd10cm"].splitlines()}
    retired = {row[0] for row in csv.reader(mapped.splitlines()[1:])} - current
    lists["icd10cm"] += "".join(f"\n{code} (retired)" for code in sorted(retired))
    checked, unknown = 0, []
    for name in args.phenotype or bundled_lexicons():
        lexicon = load_lexicon(name)
        groups = [group.codes for group in lexicon.all_code_groups.values()]
        for codes in (
            *groups,
            lexicon.ignore_codes,
            lexicon.exclude_codes,
            lexicon.seed_codes,
            *lexicon.code_sides.values(),
        ):
            for system in lists.keys() & codes.keys():
                for pattern in by_system(codes)[system]:
                    code = pattern_regex(pattern, system).replace(".", r"\w")
                    taken = re.findall(rf"^{code} .*", lists[system], re.MULTILINE)
                    checked += 1
                    if not taken:
                        unknown.append(f"{name}: {system} {pattern} is not in the list")
                    elif args.show:
                        print(name, pattern, len(taken), taken[0], "..", taken[-1])
    print(*unknown, f"{checked} ICD patterns checked, {len(unknown)} unknown", sep="\n")
    sys.exit(bool(unknown))


if __name__ == "__main__":
    main()
