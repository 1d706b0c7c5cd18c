import pytest
from github_support import PERSON, TOKEN

from permlint.action.comment import CommentError, Thread

MARKER = "<!-- permlint: permlint -->\n"


def publish(text, category="permlint", worth_starting=True, token=TOKEN):
    Thread(7, token).publish(category, text, worth_starting)


def bodies(github):
    return [comment["body"] for comment in github.comments]


def test_the_comment_is_found_on_a_later_page_and_updated(github):
    for _ in range(200):
        github.add_comment("looks good", PERSON)
    publish("first")
    publish("second")
    assert bodies(github)[200:] == [MARKER + "second"]


def test_an_unchanged_comment_is_not_written_again(github):
    publish("same")
    publish("same")
    assert github.writes == ["POST"]


def test_good_news_updates_a_comment_but_starts_none(github):
    publish("all clear", worth_starting=False)
    assert bodies(github) == []
    publish("trouble")
    publish("all clear", worth_starting=False)
    assert bodies(github) == [MARKER + "all clear"]


def test_a_marker_from_someone_else_is_left_alone(github):
    github.add_comment(MARKER + "forged", PERSON)
    github.add_comment(MARKER + "from a deleted account", None)
    publish("real")
    assert github.writes == ["POST"]


def test_a_personal_token_finds_its_own_comment(github):
    github.user = PERSON
    publish("first")
    publish("second")
    assert bodies(github) == [MARKER + "second"]


def test_each_category_has_its_comment(github):
    publish("one", "web")
    publish("two", "web -->")
    assert bodies(github) == ["<!-- permlint: web -->\none", "<!-- permlint: web%20--%3E -->\ntwo"]


def test_a_read_only_token_is_explained(github):
    github.read_only = True
    with pytest.raises(CommentError, match=r"403.*pull-requests: write"):
        publish("text")


def test_a_wrong_token_is_reported(github):
    with pytest.raises(CommentError, match=r"answered 401$"):
        publish("text", token="expired")
