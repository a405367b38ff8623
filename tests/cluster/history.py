"""What callers saw during a run, and the checks on it. Nothing here comes from etcd or a log."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import combinations

DONE, REFUSED, UNKNOWN = "done", "refused", "unknown"


@dataclass
class History:
    # For each (world, key), its writes in order as (value, outcome). None stands for absent.
    writes: dict = field(default_factory=lambda: defaultdict(list))
    # Keys that one call made together.
    groups: list = field(default_factory=list)
    # For each world and each spell of one node as its judge, every verdict as (sent, received).
    verdicts: dict = field(default_factory=lambda: defaultdict(lambda: defaultdict(list)))

    def possible(self, key):
        """The last acknowledged value, and each of unknown outcome that came after it."""
        values = {None}
        for value, outcome in self.writes[key]:
            if outcome == DONE:
                values = {value}
            elif outcome == UNKNOWN:
                values.add(value)
        return values

    def losses(self, state):
        """`state` has the value of each key that is there at the end."""
        faults = [
            f"{key} is {state.get(key)}, after {self.writes[key][-5:]}"
            for key in {*self.writes, *state}
            if state.get(key) not in self.possible(key)
        ]
        parts = [keys for keys in self.groups if len({key in state for key in keys}) > 1]
        return faults + [f"only part of {keys} is there" for keys in parts]

    def double_judges(self):
        """Each judged a call that was sent after the other had answered one."""
        faults = []
        for world, spells in self.verdicts.items():
            spans = {
                spell: (min(received for _, received in seen), max(sent for sent, _ in seen))
                for spell, seen in spells.items()
            }
            for (a, (a_began, a_ended)), (b, (b_began, b_ended)) in combinations(spans.items(), 2):
                if a_ended > b_began and b_ended > a_began:
                    faults.append(f"{world} was judged by both {a} and {b}")
        return faults
