import numpy as np

from concept_server.workbench import BONUSES, Ranker, RankerWeights, evidence, table
from concept_training.judge_fit import fit_judge
from concept_training.ranker_examples import STRAY, Example

SIGNALS = ["vector.cosine", *BONUSES.signals]
RANKER = RankerWeights(SIGNALS[:1], [], [], [], [1.0])


def example(kind, cosine):
    inputs = np.array([[cosine, 0, 0, 0], [cosine - 1, 0, 0, 0]], np.float32)
    return Example("project", kind, True, SIGNALS, inputs, np.array([kind != STRAY, False]), cosine)


def test_the_judge_flags_strays_and_few_answered_queries():
    random = np.random.default_rng(0)
    answered = [example("behaviour", each) for each in random.normal(3, 0.5, 400)]
    strays = [example(STRAY, each) for each in random.normal(1, 0.5, 400)]
    judge = Ranker.of(fit_judge(answered + strays, RANKER))

    def flagged(examples):
        known = (evidence(SIGNALS, each.inputs, each.inputs[:, 0]) for each in examples)
        return np.mean([judge.scores_of(table(each, judge.signals, 1))[0] < 0 for each in known])

    assert flagged(strays) > 0.9 and 0.02 < flagged(answered) < 0.06
    assert fit_judge(answered, RANKER) is None
