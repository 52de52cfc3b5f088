import io

import pytest

from referee.web import ranges


@pytest.mark.parametrize(
    ("asked", "status", "body", "told"),
    [
        ("bytes=0-1", 206, b"01", "bytes 0-1/10"),  # as Safari begins
        ("bytes=2-", 206, b"2345", "bytes 2-5/10"),  # no more than the most, so that no file stays open
        ("bytes=8-99", 206, b"89", "bytes 8-9/10"),
        ("bytes=-3", 206, b"789", "bytes 7-9/10"),
        ("bytes=10-", 416, b"", "bytes */10"),
        ("", 200, b"0123456789", None),
    ],
)
def test_a_video_is_served_in_ranges(monkeypatch, asked, status, body, told):
    monkeypatch.setattr(ranges, "MOST_BYTES", 4)
    reply = ranges.video_range(io.BytesIO(b"0123456789"), asked)
    assert (reply.status_code, reply.body, reply.headers.get("content-range")) == (status, body, told)
