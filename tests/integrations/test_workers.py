"""A model goes to the standard library's workers as it is."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, multiprocessing.get_context("spawn").Pool])
def test_workers_give_the_same_tags(pool, half_model, sample_words):
    with pool(2) as workers:
        assert list(workers.map(half_model.tag, sample_words)) == half_model.tag_sents(sample_words)
