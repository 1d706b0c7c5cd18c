"""The Markdown of the step summary and the comment."""

from permlint.action.review import Review
from permlint.diff.render import render
from permlint.report.markdown import findings_table
from permlint.report.markup import fit, prose
from permlint.report.wording import failure_text, summary_line


def summary(review: Review, limit: int) -> str:
    """At most `limit` bytes. Each section has its share, so that a long one cannot push out the next."""
    sections = sorted(enumerate(_sections(review)), key=lambda section: len(section[1]))
    fitted: dict[int, str] = {}
    for index, text in sections:
        fitted[index] = fit(text, limit // (len(sections) - len(fitted)) - 1)
        limit -= len(fitted[index].encode()) + 1
    return "\n".join(fitted[index] for index in sorted(fitted))


def _sections(review: Review) -> list[str]:
    sections = []
    if review.comparison is not None:
        sections.append(f"## permlint: access\n\n{render(review.comparison, 'markdown')}")
    sections.append(f"## permlint: findings\n\n{summary_line(review.report)}.\n")
    if review.report.caveat:
        sections.append(f"{prose(review.report.caveat)}.\n")
    if problems := [*review.unread, *map(failure_text, review.report.failures)]:
        sections.append("> [!CAUTION]\n" + ">\n".join(f"> {prose(problem)}.\n" for problem in problems))
    if review.remarks:
        sections.append("> [!IMPORTANT]\n" + ">\n".join(f"> {prose(remark)}.\n" for remark in review.remarks))
    if review.new:
        heading = "" if review.comparison is None else "### New in this change\n\n"
        sections.append(heading + findings_table(review.new))
    if review.old:
        sections.append(f"### Already in the base\n\n{findings_table(review.old)}")
    if review.effects:
        sections.append(
            "## permlint: effects\n\n" + "\n".join(f"{prose(line)}.\n" for line in review.effects)
        )
    return sections
