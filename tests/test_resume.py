import pytest
import spacy
from spacy.cli.train import train

from spacy_rrl.pipeline.segmenter import Segmenter


@pytest.fixture
def run(root, overrides, tmp_path, monkeypatch):
    """Train for 31 steps, and return each step's loss."""
    update = Segmenter.update

    def start(*, stop_at=None, seed=0):
        losses = []

        def watched(self, examples, **kwargs):
            if len(losses) == stop_at:
                raise KeyboardInterrupt
            losses.append(update(self, examples, **{**kwargs, "losses": {}})[self.name])
            kwargs["losses"][self.name] = losses[-1]

        monkeypatch.setattr(Segmenter, "update", watched)
        settings = {
            "paths.checkpoints": str(tmp_path / "checkpoints"),
            "training.logger.every": 10,
            "training.max_steps": 30,
            "training.eval_frequency": 15,
            "system.seed": seed,
        }
        train(root / "configs/roles.cfg", tmp_path / "output", overrides=overrides | settings)
        return losses

    return start


def test_an_interrupted_run_goes_on_from_its_checkpoint(run, tmp_path, monkeypatch):
    with pytest.raises(KeyboardInterrupt):
        run(stop_at=25)
    other_config = run(seed=1)
    scores = []
    monkeypatch.setattr(
        "spacy.training.loop.update_meta", lambda _, __, info: scores.append(info["score"])
    )
    resumed = run()
    assert (len(other_config), len(resumed)) == (31, 11)
    assert resumed[0] < 0.8 * other_config[0]
    assert not list((tmp_path / "checkpoints").iterdir())
    assert len(scores) == 3 and min(scores) > 0
    assert spacy.load(tmp_path / "output/model-best").disabled == []
