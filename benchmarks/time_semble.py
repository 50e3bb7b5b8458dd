"""Times semble on a tree, for `speed.py`. Runs in semble's own environment; prints JSON.

Its model is replaced by a random table of 256 dimensions, since speed does not depend on the values.
"""

import json
import os
import resource
import sys
import tempfile
import time

import numpy as np
from model2vec import StaticModel
from tokenizers import Tokenizer

if __name__ == "__main__":
    queries = json.load(sys.stdin)
    with tempfile.TemporaryDirectory() as folder:
        vocabulary = Tokenizer.from_pretrained("google-bert/bert-base-uncased")
        values = np.random.default_rng(1).normal(size=(vocabulary.get_vocab_size(), 256)).astype(np.float32)
        StaticModel(values, vocabulary, normalize=True).save_pretrained(folder + "/model")
        os.environ["SEMBLE_MODEL_NAME"] = folder + "/model"
        os.environ["SEMBLE_CACHE_LOCATION"] = folder + "/cache"
        os.environ["SEMBLE_INDEX_WORKERS"] = str(os.cpu_count())
        import semble

        clock = [time.perf_counter()]
        index = semble.SembleIndex.from_path(sys.argv[1])
        for query in [queries[0], *queries]:
            index.search(query, top_k=10)
            clock.append(time.perf_counter())
    first, *later = np.diff(clock)
    p50, p95 = 1000 * np.percentile(later, [50, 95])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    # Linux keeps only the greatest peak among the children.
    workers = os.cpu_count() * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(json.dumps({"first": first, "p50": p50, "p95": p95, "memory": peak, "all_memory": peak + workers}))
