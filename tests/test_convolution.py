import random
from dataclasses import asdict

import pytest
import spacy
import torch
from torch import nn
from torch.testing import assert_close

from spacy_rrl.layers import convolution
from spacy_rrl.layers.convolution import ConvolutionSettings, PieceConvolution
from spacy_rrl.layers.document import position_features
from spacy_rrl.layers.weights import restored_weights, stored_weights
from spacy_rrl.layers.wordpieces import WordPieces

PIECES = WordPieces("", cls=0, sep=1, pad=2, mask=3, max_length=512)


def random_module(window):
    settings = ConvolutionSettings(8, window, 6, piece_dropout=0.0, trains_table=True)
    module = PieceConvolution(settings, n_pieces=20, wordpieces=asdict(PIECES))
    nn.init.normal_(module.table.weight)
    return module


@pytest.mark.parametrize("seed", range(10))
def test_it_is_a_plain_convolution_over_each_sentence_alone(seed, monkeypatch):
    rng = random.Random(seed)
    torch.manual_seed(seed)
    monkeypatch.setattr(convolution, "SENTENCES_A_BLOCK", 3)
    window = rng.choice([1, 3, 5])
    module, reach = random_module(window), [PIECES.sep] * (window // 2)
    sentences = [rng.choices(range(20), k=rng.randint(1, 9)) for _ in range(rng.randint(1, 8))]
    kernel = module.taps.weight.view(window, 6, 8).permute(1, 2, 0)
    expected = []
    for sentence in sentences:
        pieces = nn.functional.layer_norm(module.table(torch.tensor(reach + sentence + reach)), [8])
        matches = nn.functional.conv1d(pieces.T, kernel, module.taps.bias.view(-1, 6).sum(0)).relu()
        pooled = torch.stack([matches.amax(1), matches.mean(1)])
        expected.append(nn.functional.layer_norm(pooled, [6]).flatten())
    assert_close(module(sentences), torch.stack(expected), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("window", [1, 3])
@pytest.mark.parametrize("sentences", [[], [[]], [[], [4], []]])
def test_a_sentence_may_have_no_pieces(window, sentences):
    vectors = random_module(window)(sentences)
    assert vectors.shape == (len(sentences), 12) and vectors.isfinite().all()


def test_a_table_in_int8_is_close_and_is_stored_again_unchanged():
    torch.manual_seed(0)
    module = random_module(3)
    module.table.weight.data[0] = 0
    stored = stored_weights(module, torch.float32, int8_embeddings=True)
    assert stored["table.weight"].dtype == torch.int8
    assert_close(restored_weights(stored), dict(module.state_dict()), atol=0.02, rtol=0)
    module.load_state_dict(restored_weights(stored))
    assert_close(stored_weights(module, torch.float32, int8_embeddings=True), stored)


def test_no_position_feature_grows_beyond_the_horizon():
    cpu = torch.device("cpu")
    assert torch.equal(position_features(50, 50, cpu), position_features(50, None, cpu))
    assert_close(position_features(9000, 50, cpu).amax(0), position_features(51, 50, cpu).amax(0))


def test_cached_words_change_no_token_and_no_piece(encoder, judgment):
    text = f"{judgment} He can't (e.g. U.S.A.) go; 3km/h.\n" * 2
    stock = spacy.blank("en")
    ours = spacy.blank(
        "en", config={"nlp": {"tokenizer": {"@tokenizers": "spacy-rrl.Tokenizer.v1"}}}
    )
    columns = ["ORTH", "NORM", "SPACY"]
    for _ in range(2):
        assert ours(text).to_array(columns).tolist() == stock(text).to_array(columns).tolist()
    pieces, line = WordPieces.from_pretrained(encoder), " ".join(text.split())
    assert pieces.ids([line]) == [pieces.encode(f" {line}").ids]
