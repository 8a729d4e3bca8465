"""`gradelab term`."""

from collections.abc import Sequence
from pathlib import Path

from gradelab.classroom.folder import OutputFolder
from gradelab.classroom.records.gradebooks.platforms import read_gradebook
from gradelab.classroom.records.numbers import parse_number, show, some
from gradelab.classroom.records.roster import read_roster
from gradelab.classroom.run import ClassRun
from gradelab.classroom.term import Lab, Term
from gradelab.errors import UserError
from gradelab.files import write_tree
from gradelab.review import pages
from gradelab.review.grades import term_csv
from gradelab.terminal import say, say_some

from .grading import print_steps


def term(
    folders: list[Path],
    out: Path,
    weights: list[str],
    drop: int,
    roster: Path | None,
    gradebook: Path | None,
    column: str | None,
) -> None:
    page, upload = out.with_suffix(".html"), out.with_name(f"{out.stem}-gradebook.csv")
    _check_outputs(out, [page, upload], [each for each in (roster, gradebook) if each])
    if column and not gradebook:
        raise UserError("--column names a column of the gradebook. Add --gradebook FILE.")
    people = read_roster(roster) if roster else []
    book = read_gradebook(gradebook) if gradebook else None
    labs = _labs(folders)
    _weigh(labs, weights)
    joined = Term(labs, drop, people, book)
    content, messages = joined.filled(column) if book else (b"", [])
    if waiting := [row.person.label for row in joined.rows if not row.is_final]:
        messages.append(
            "Not final, so their total is in no gradebook. A lab is unmarked, has no score, or "
            f"could not be matched to them: {some(waiting)}."
        )
    rule = _rule(labs, drop)
    files: dict[str, str | bytes] = {
        out.name: term_csv(joined),
        page.name: pages.term_page(joined, rule, messages),
    }
    write_tree(out.parent, files | ({upload.name: content} if book else {}))
    if not book:
        upload.unlink(missing_ok=True)  # one from an earlier run would look ready to upload
    say(f"{len(joined.rows)} students. {rule}", *messages)
    behind = [f"{row.person.label}: {' '.join(row.behind)}" for row in joined.behind]
    say_some("Falling behind:", behind, most=20)
    say("", f"Table: {out}", f"Page:  {page.resolve()}")
    print_steps([f"{book.platform}: {book.upload_steps}, with {upload}."] if book else [])


def _check_outputs(out: Path, beside: Sequence[Path], inputs: Sequence[Path]) -> None:
    if out.suffix.lower() != ".csv":
        raise UserError(f"-o {out} names the table. End it in .csv, as in term.csv.")
    is_ours = out.is_file() and b",total_percent," in out.read_bytes().partition(b"\n")[0]
    for path in (out, *beside):
        if (path.exists() and not is_ours) or path.resolve() in map(Path.resolve, inputs):
            raise UserError(f"{path} would be overwritten. Choose another name with -o.")


def _labs(folders: list[Path]) -> list[Lab]:
    """Each folder is brought up to date with its overrides and extensions first."""
    labs: dict[str, tuple[Path, Lab]] = {}
    # So that `graded/*` works on the second run too, when it also matches the table.
    for folder in [each for each in folders if not each.is_file()] or folders:
        if not folder.is_dir() or not OutputFolder(folder).is_started:
            raise UserError(f"{folder} is no output folder of `gradelab grade`. Check the path.")
        with ClassRun.open(folder) as run:
            name = run.record.outline.lab
            if name in labs:
                raise UserError(
                    f"{labs[name][0]} and {folder} both hold {name}. Name one of them, after "
                    "grading the other's downloads into it."
                )
            run.finish(pages)
        labs[name] = folder, Lab.of(run)
    return [lab for _, lab in labs.values()]


def _weigh(labs: list[Lab], weights: list[str]) -> None:
    given = {}
    for text in weights:
        prefix, _, weight = (each.strip() for each in text.rpartition("="))
        names = [lab.outline.lab for lab in labs]
        found = [prefix] if prefix in names else [e for e in names if e.startswith(prefix)]
        if not prefix or len(found) != 1:
            raise UserError(f'--weight "{text}" must be LAB=NUMBER, for one of {", ".join(names)}.')
        try:
            given[found[0]] = parse_number(weight.removesuffix("%"))
        except ValueError as error:
            raise UserError(f'--weight "{text}": "{weight}" {error}') from None
    if not given:
        return
    if absent := [lab.outline.lab for lab in labs if lab.outline.lab not in given]:
        raise UserError(f"Give every lab a --weight, or none. There is none for {some(absent)}.")
    if not any(given.values()):
        raise UserError("Every --weight is 0, so there is no total. Give some lab a weight.")
    for lab in labs:
        lab.weight = given[lab.outline.lab]


def _rule(labs: list[Lab], drop: int) -> str:
    total = sum(lab.weight for lab in labs) or 1
    weights = ", ".join(f"{lab.outline.lab} {show(100 * lab.weight / total)}%" for lab in labs)
    dropped = f" Each student's {drop} lowest {'is' if drop == 1 else 'are'} dropped." * bool(drop)
    return f"Weights: {weights}.{dropped} A missing lab counts as 0."
