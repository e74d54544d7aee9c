"""`harness.Evaluator` on PyTorch's own tensors."""

import pickle

import pytest

import harness
from tests.api.test_evaluator import EXPECTED, GUESSED, LOGITS, PADDED, REAL, TRUE, evaluator
from tests.support.helpers import library

pytestmark = pytest.mark.filterwarnings("error::harness.InputWarning")


@pytest.fixture
def torch():
    return library("torch")


@pytest.mark.parametrize("kind", ["float64", "float32", "float16", "bfloat16", "float8_e5m2"])
def test_logits_and_masks_of_any_float_type_with_gradients(torch, kind):
    logits = torch.tensor(LOGITS, requires_grad=True).to(getattr(torch, kind))
    mask = torch.tensor(REAL[:, None].repeat(4, 1)).to(logits.dtype)
    made = evaluator(background=torch.tensor([3]))
    made.update(torch.tensor(TRUE), logits, mask=mask, class_axis=1)
    assert made.compute() == EXPECTED
    assert b"torch" not in pickle.dumps(made)


def test_lists_of_unequal_tensors(torch):
    truths = [torch.tensor(truth[real]) for truth, real in zip(TRUE, REAL, strict=True)]
    logits = [torch.tensor(each[:, real], requires_grad=True) for each, real in zip(LOGITS, REAL, strict=True)]
    assert harness.score(truths, logits, background=[3], class_axis=1) == EXPECTED
    assert harness.score(truths, [each[None] for each in logits], background=[3], class_axis=-2) == EXPECTED
    nested = torch.nested.nested_tensor([each.detach().T for each in logits], layout=torch.jagged)
    assert harness.score(truths, nested, background=[3], class_axis=2) == EXPECTED
    assert harness.score(torch.nested.nested_tensor(truths, layout=torch.jagged), nested, [3], class_axis=2) == EXPECTED
    frame_by_frame = [list(truth) for truth in truths], [list(each.T) for each in logits]
    assert harness.score(*frame_by_frame, background=[torch.tensor(3)], class_axis=-1) == EXPECTED


def test_indices_name_videos_by_their_value(torch):
    made = evaluator()
    made.update(torch.tensor(PADDED), torch.tensor(GUESSED), videos=torch.tensor([4, 5]))
    for name in (torch.tensor(4), [torch.tensor(4)], [4]):
        made.update(PADDED[:1], GUESSED[:1], videos=name)
    assert made.compute() == EXPECTED


def test_tensors_that_cannot_be_read_are_refused(torch):
    guessed = torch.tensor(GUESSED)
    for unreadable in (guessed.to("meta"), guessed.to_sparse(), guessed * 1j, guessed[0, 0], list(guessed.to("meta"))):
        with pytest.raises(harness.InputError, match="predictions"):
            evaluator().update(PADDED, unreadable)
