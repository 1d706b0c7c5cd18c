"""The hook. It runs after every turn, so it imports the lint only once a file has changed.

It prints only `systemMessage`, which the person sees and the model does not, and the paths to watch.
"""

import json
import os
import sys

from permlint.watch.memory import Memory, recall, remember, stamp_of
from permlint.watch.subjects import Subject, subjects_of
lazy from permlint.watch.news import News, findings_in, headline, message

# FileChanged comes at once, but its line fades, and it misses a `.claude` folder that is made later.
# So the message that stays comes with Stop. ConfigChange shows nothing, and misses "don't ask again".
EVENTS = ("SessionStart", "FileChanged", "Stop")


def answer() -> None:
    """Answer the event on standard input. A failure must never get in the way of the session."""
    if os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk"):
        return  # `claude -p`, where nobody would see what then counts as shown
    try:
        payload = json.loads(sys.stdin.buffer.read())
        folder = os.path.abspath(os.environ.get("CLAUDE_PROJECT_DIR") or payload["cwd"])
        if output := _output(payload["hook_event_name"], subjects_of(folder)):
            print(json.dumps(output))
    except Exception:
        pass


def _output(event: str, subjects: list[Subject]) -> dict[str, object]:
    output: dict[str, object] = {}
    if news := [each for subject in subjects for each in _news(event, subject)]:
        output["systemMessage"] = (headline if event == "FileChanged" else message)(news)
    if event == "SessionStart":
        paths = sorted({path for subject in subjects for path in subject.watched})
        output["hookSpecificOutput"] = {"hookEventName": event, "watchPaths": paths}
    return output


def _news(event: str, subject: Subject) -> list[News]:
    """A line that fades is remembered apart, so that the message that stays still follows it."""
    channel = "flashed" if event == "FileChanged" else "shown"
    stamp, last = stamp_of(subject.watched), recall(subject.path, channel)
    if stamp == last.stamp and event != "SessionStart":
        return []
    known = {*last.findings, *recall(subject.path, "shown").findings}
    found = findings_in(subject)
    names = [each.name for each in found]
    is_partial = any(each.is_failure for each in found)  # what was hidden this time is not new the next
    remember(subject.path, channel, Memory(stamp, sorted({*names, *(known if is_partial else ())})))
    return [each for each in found if each.name not in known]
