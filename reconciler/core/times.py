"""Moments as Kubernetes writes them: UTC, to the second."""

from datetime import UTC, datetime


def format_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def parse_time(text: str) -> int:
    return int(datetime.fromisoformat(text).timestamp())
