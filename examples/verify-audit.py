#!/usr/bin/env python3
"""Verify a Skillog audit export by the rules in docs/journal-format.md.

Usage: verify-audit.py FILE [HEAD]
"""
import hashlib
import json
import sys


def require(condition, message):
    if not condition:
        sys.exit(f"FAILED: {message}")


def verify(lines, head):
    org, prev, n, seq, proved = None, None, 0, 0, 0
    due = []  # The last commit's bodies that may still follow, in order.
    unexplained = {}  # The seq of each body that was neither seen nor erased, by its hash.

    for number, line in enumerate(lines, 1):
        line = line.removeprefix(b"\xef\xbb\xbf" if number == 1 else b"").rstrip(b"\r\n")
        if not line.strip(b" \t\r"):
            continue
        digest = hashlib.sha256(line).hexdigest()
        if digest in due:
            due = due[due.index(digest) + 1 :]
            unexplained.pop(digest, None)
            continue

        broken = f"line {number} is neither commit {n + 1} nor a body that is due"
        try:
            commit = json.loads(line)
            org = commit["org"] if n == 0 else org
            require((commit["org"], commit["n"], commit["prev"]) == (org, n + 1, prev), broken)
            due = []
            for event in commit["events"]:
                seq += 1
                require(event["seq"] == seq, broken)
                for erased in event["data"].get("erases", []):
                    unexplained.pop(erased, None)
                if "body" in event:
                    due.append(event["body"])
                    unexplained[event["body"]] = seq
        except (ValueError, KeyError, TypeError, AttributeError):
            require(False, broken)
        n, prev = n + 1, digest
        proved = n if digest == head else proved

    require(n > 0, "there is no commit")
    require(head is None or proved > 0, "no commit has the head's hash")
    require(not unexplained, f"the body of event {min(unexplained.values(), default=0)} is missing and not erased")
    print(f"OK: {n} commits, {seq} events, proved up to commit {proved}")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with open(sys.argv[1], "rb") as file:
        verify(file, sys.argv[2].strip().lower() if len(sys.argv) == 3 else None)
