"""Which rules spread."""

from collections.abc import Iterator

from humean.scenarios.result import Result
from humean.viz.chart import Chart, sentences, shown_of
from humean.viz.columns import chooses_rules, defined, largest, rules_compete, share_label, under
from humean.viz.curves import MOST_LINES, has_curves, mean_curves, paths
from humean.viz.histograms import histogram
from humean.viz.palette import rule_looks

ORDER = 10
HEADING = "Which rules spread"
MOST_PARTS = 4
MOST_HISTOGRAMS = 3


def charts(result: Result) -> Iterator[Chart]:
    rules = under(result.replicates, "share")
    if not (rules and rules_compete(result.scenario)):
        return
    looks, y = rule_looks(result.scenario.rules), share_label(result)
    if has_curves(result):
        yield from _curves(result)
    if len(result.replicates) == 1:
        return
    if parts := _parts(result)[:MOST_PARTS]:  # pooled over parts, opposite lock-ins would look like indecision
        for part in parts:
            ((rule, column),) = largest(result.replicates, {r: f"{c}.{part}" for r, c in rules.items()}, 1).items()
            yield _endings(result, rule, column, f" on {part}", headline=False)
        return
    ranked = sorted(rules, key=lambda rule: -result.replicates[rules[rule]].mean())
    for rule in ranked[: 1 if len(rules) == 2 else MOST_HISTOGRAMS]:  # of two rules, each mirrors the other
        yield _endings(result, rule, rules[rule], "", headline=rule == ranked[0])
    leader = ranked[0]
    if chooses_rules(result) and defined(result.replicates, f"use.{leader}"):
        yield histogram(
            result.replicates[f"use.{leader}"],
            f"Use over the whole run: {leader}",
            "Early rounds count too, so use lags behind the final probability.",
            "share of rounds played with the rule",
            looks[leader],
            legend={leader: looks[leader]},
            limits=(0, 1),
        )
    if has_curves(result) and defined(result.series, rules[leader]):
        yield paths(result, f"Single replicates: {leader}", y, leader, rules[leader], looks[leader], shares=True)


def _parts(result: Result) -> list[str]:
    """Those of a mixture, where a learner chooses its rule for each. Otherwise it holds one rule for all."""
    return [part for part in result.scenario.task.problems() if part and chooses_rules(result)]


def _endings(result: Result, rule: str, column: str, where: str, headline: bool) -> Chart:
    look = rule_looks(result.scenario.rules)[rule]
    return histogram(
        result.replicates[column],
        f"Where replicates ended{where}: {rule}",
        "A mean can hide lock-in: bars at both ends would show that replicates settled on different rules.",
        f"final {share_label(result)}",
        look,
        legend={rule: look},
        limits=(0, 1),
        headline=headline,
    )


def _curves(result: Result) -> Iterator[Chart]:
    rules = under(result.series, "share")
    parts = _parts(result)
    lines = largest(result.series, rules, MOST_LINES)
    sample = shown_of(len(lines), len(rules), "rules, those most common over the run")

    def chart(title: str, suffix: str, caption: str) -> Chart:
        columns = {rule: column + suffix for rule, column in lines.items() if column + suffix in result.series}
        looks = rule_looks(result.scenario.rules)
        return mean_curves(result, title, caption, share_label(result), columns, looks, shares=True, headline=True)

    if lines:
        yield chart("Rule shares over time", "", sentences("Averaged over the parts." if parts else "", sample))
    for part in parts[:MOST_PARTS]:
        yield chart(f"Rule shares on {part}", f".{part}", sentences(sample, shown_of(MOST_PARTS, len(parts), "parts")))
