"""The state of a run, kept beside its network so that `--resume` can go on from the last round."""

import io
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

import torch

from cython_core.weights import Weights
from engine.errors import InputError
from ninefold.files.whole import write_file
from ninefold.training.learner import Learner
from ninefold.training.loop import Progress, TrainingPlan

FORMAT, VERSION = "ninefold-training", 1
CURE = "begin again from the network, with --start and another --out"


class Checkpoint(NamedTuple):
    plan: TrainingPlan
    progress: Progress
    learner: Learner
    teacher: Weights | None

    def write(self, path: Path) -> None:
        """The games are left out: a resumed run plays new ones first."""
        state = {"format": FORMAT, "version": VERSION, "plan": self.plan._asdict(), "progress": asdict(self.progress)}
        state |= {"learner": self.learner.state(), "teacher": self.teacher and self.teacher.to_bytes()}
        torch.save(state, stream := io.BytesIO())
        write_file(path, stream.getvalue(), alone=True)

    @classmethod
    def read(cls, path: Path) -> "Checkpoint":
        state = load_whole(path)
        if (state.get("format"), state.get("version")) != (FORMAT, VERSION):
            raise InputError(f"{path} is not a training state of version {VERSION}, which this release reads")
        try:
            plan, progress = TrainingPlan(**state["plan"]), Progress(**state["progress"])
            teacher = state["teacher"] and Weights.from_bytes(state["teacher"])
            learner = Learner(plan.kind, plan.seed + progress.rounds)
            learner.restore(state["learner"])
            is_finite = learner.is_finite()
        except (LookupError, TypeError, ValueError):
            raise InputError(f"{path} is damaged: {CURE}") from None
        except RuntimeError as error:  # as from a GPU that is full or has failed
            cause = str(error).partition("\n")[0]
            raise InputError(f"{path} is whole, but PyTorch cannot resume from it just now: {cause}") from None
        if not is_finite:
            raise InputError(f"{path} has a weight that is not finite: begin again, with another --out")
        return cls(plan, progress, learner, teacher)


def load_whole(path: Path) -> dict[str, Any]:
    """PyTorch's file is a ZIP archive, with checksums that it writes and does not read."""
    with path.open("rb") as file:
        try:
            if ZipFile(file).testzip() is None:
                file.seek(0)
                return dict(torch.load(file, map_location="cpu", weights_only=True))  # which runs no code
        except MemoryError:
            raise InputError(f"there is not enough memory to read {path}") from None
        except Exception:  # neither library has one class for a damaged file
            pass
    raise InputError(f"{path} is damaged, or is no training state: {CURE}")
