import math
import pickle
import shutil

import numpy
import pytest
import spacy
import torch
from spacy.training import Example
from transformers import AutoModel, AutoTokenizer

from spacy_rrl.layers.chunk_encoder import GPU_ROWS, PIECES_A_PASS
from spacy_rrl.layers.pooling import build_sentence_pooling
from spacy_rrl.layers.span_getter import (
    cohan_spans,
    dfcsc_spans,
    sharing_edges_spans,
    single_sentence_spans,
)
from spacy_rrl.layers.wordpieces import WordPieces

GETTER = {"@span_getters": "spacy-rrl.dfcsc_spans.v1", "c_len": 48, "m": 8}


def pipeline(name, architecture="spacy-rrl.ChunkEncoder.v1", getter=GETTER, **settings):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    model = {"@architectures": architecture, "name": name, "get_spans": getter, **settings}
    nlp.add_pipe("transformer", config={"model": model})
    return nlp


def encoder_module(name, **settings):
    nlp = pipeline(name, **{"bf16": False, **settings})
    nlp.initialize()
    return nlp.get_pipe("transformer").model.shims[0].module


def test_states_are_those_of_the_plain_transformer(encoder):
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    sentences = ["The appeal is allowed.", "We have read the record."]
    first, second = (tokenizer.encode(f" {s}", add_special_tokens=False) for s in sentences)
    sep = tokenizer.sep_token_id
    ids = torch.tensor([[tokenizer.cls_token_id, sep, *first, sep, *second, sep, sep]])
    hidden = AutoModel.from_pretrained(encoder)(ids).last_hidden_state[0]
    expected = torch.stack([hidden[0], hidden[-2], hidden[3 + len(first) : -2].mean(0)])
    module = encoder_module(encoder)
    torch.testing.assert_close(module(module.pack(sentences))[1], expected)


def test_sub_batches_change_neither_states_nor_gradients(encoder, judgment):
    results = []
    for sub_batch in (1, 1000):
        config = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
        settings = {"sub_batch": sub_batch, "phrases": True, "transformer_config": config}
        torch.manual_seed(0)
        module = encoder_module(encoder, **settings).train()
        states = module(module.pack(judgment.split(".")))
        states[..., 0].mean().backward()
        results.append([states, *(parameter.grad for parameter in module.parameters())])
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-3)


def test_chunks_of_unlike_length_are_read_without_padding(encoder, judgment):
    getter = {"@span_getters": "spacy-rrl.single_sentence_spans.v1", "c_len": 256}
    module, shapes = encoder_module(encoder, getter=getter), []
    chunks = module.pack(["No.", judgment[:400], "No costs."])
    alone = torch.cat([module([chunk]) for chunk in chunks])
    embeddings = module.transformer.get_input_embeddings()
    embeddings.register_forward_pre_hook(lambda _, inputs: shapes.append(inputs[0].shape))
    torch.testing.assert_close(module(chunks), alone, atol=1e-4, rtol=1e-3)
    assert shapes == [(1, len(chunks[1].ids)), (2, len(chunks[2].ids))]


def test_training_keeps_the_activations_of_one_sub_batch(wordpiece_encoder, judgment):
    module = encoder_module(wordpiece_encoder, sub_batch=2).train()

    def numbers_kept(chunks):
        kept = []
        with torch.autograd.graph.saved_tensors_hooks(lambda x: kept.append(x) or x, lambda x: x):
            module(chunks)
        return sum(tensor.numel() for tensor in kept if tensor.is_floating_point())

    chunks = module.pack(judgment.split("."))
    assert len(chunks) > 10 and numbers_kept(chunks) == numbers_kept(chunks[-2:]) > 0


@pytest.mark.parametrize("other", ["longformer_encoder", "modernbert_encoder"])
def test_cls_sees_the_far_end_of_its_chunk(request, other):
    module = encoder_module(request.getfixturevalue(other))
    opening = ["The appeal is allowed and the order of the court is set aside."]
    one, two = (module(module.pack([*opening, last]))[0, 0] for last in ("facts", "costs"))
    assert not torch.equal(one, two)


def test_longformer_attends_globally_from_cls_and_each_sep(longformer_encoder):
    module, seen = encoder_module(longformer_encoder), {}
    module.transformer.register_forward_pre_hook(lambda *a: seen.update(a[2]), with_kwargs=True)
    (chunk,) = module.pack(["The appeal is allowed.", "No costs."])
    module([chunk])
    places = seen["global_attention_mask"][0].nonzero()[:, 0].tolist()
    assert places == [0, *chunk.separators, len(chunk.ids) - 1]


def test_eager_attention_gives_the_same_states(encoder, judgment):
    usual, eager = encoder_module(encoder), encoder_module(encoder, attention="eager")
    chunks = usual.pack(judgment.split("."))
    assert eager.transformer.config._attn_implementation == "eager"
    torch.testing.assert_close(eager(chunks), usual(chunks), atol=1e-4, rtol=1e-3)


def test_special_tokens_in_the_text_stay_text(encoder):
    pieces = WordPieces.from_pretrained(encoder)
    pieces.ids(["warm up"])
    for copy in (pieces, pickle.loads(pickle.dumps(pieces))):
        (ids,) = copy.ids(["a [SEP] b </s> c [CLS] <s> [PAD] <pad> [MASK] <mask>"])
        assert not {pieces.cls, pieces.sep, pieces.pad, pieces.mask} & set(ids)


@pytest.mark.parametrize(
    ("states", "columns"),
    [(["sep"], [1]), (["cls", "sep"], [0, 1]), (["cls", "sep", "mean"], [0, 1, 2])],
)
def test_pooling(wordpiece_encoder, judgment, states, columns):
    nlp = pipeline(wordpiece_encoder)
    nlp.initialize()
    doc = nlp(judgment.strip())
    pooling = build_sentence_pooling(states)
    nlp.get_pipe("transformer").add_listener(pooling.layers[0].layers[0], "test")
    (vectors,) = pooling.initialize().predict([doc])
    kept = doc._.trf_data.tensors[0]
    assert vectors.shape == (len(list(doc.sents)), 64 * len(states))
    numpy.testing.assert_array_equal(vectors, numpy.hstack([kept[:, i] for i in columns]))


@pytest.mark.parametrize("c_len", [16, 48, 512])
@pytest.mark.parametrize(
    "getter",
    [
        lambda c_len, name: dfcsc_spans(c_len, c_len // 4, name),
        single_sentence_spans,
        lambda c_len, name: cohan_spans(c_len, c_len // 6, tokenizer=name),
        lambda c_len, name: sharing_edges_spans(c_len, c_len // 6, tokenizer=name),
    ],
)
def test_plain_spans_cover_every_token_and_fit(encoder, judgment, c_len, getter):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    docs = list(nlp.pipe([judgment, "\n\nword " * 700, "one", " ", ""]))
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    for doc, spans in zip(docs, getter(c_len, encoder)(docs), strict=True):
        assert {token.i for span in spans for token in span} == set(range(len(doc)))
        assert all(len(span) == 1 or len(tokenizer.encode(span.text)) <= c_len for span in spans)


def test_plain_spans_are_the_chunks_of_figure_2(wordpiece_encoder):
    nlp = spacy.blank("en")
    doc = nlp("a b c d e f g h i j k l m n o p r s t u v w y a b c")
    for token in doc:
        token.is_sent_start = token.i in (0, 3, 7, 10, 22)
    (spans,) = dfcsc_spans(18, 6, wordpiece_encoder)([doc])
    assert [(span.start, span.end) for span in spans] == [(0, 13), (1, 15), (9, 23), (12, 26)]


@pytest.mark.parametrize(
    "architecture", ["spacy-transformers.TransformerModel.v3", "spacy-rrl.ChunkEncoder.v1"]
)
def test_a_stock_tagger_learns_over_the_chunks(encoder, judgment, architecture):
    nlp = pipeline(encoder, architecture, {**GETTER, "tokenizer": encoder})
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    model = {"@architectures": "spacy.Tagger.v2", "tok2vec": listener}
    nlp.add_pipe("tagger", config={"model": model})
    doc = nlp.get_pipe("sentencizer")(nlp.make_doc(judgment))
    tags = ["EARLY" if token.i < 100 else "LATE" for token in doc]
    examples = [Example.from_dict(doc, {"tags": tags})]
    nlp.initialize(lambda: examples)
    losses = [nlp.update(examples)["tagger"] for _ in range(5)]
    assert losses[-1] < losses[0]
    assert all(token.tag_ for token in nlp(judgment))


def test_unusable_settings_are_named(wordpiece_encoder, tmp_path):
    with pytest.raises(ValueError, match="`tokenizer` setting"):
        dfcsc_spans()([spacy.blank("en")("word")])
    with pytest.raises(ValueError, match="reads at most 512"):
        pipeline(wordpiece_encoder, getter={**GETTER, "c_len": 600}).initialize()
    nlp = pipeline(wordpiece_encoder)
    nlp.add_pipe("rrl_categorizer", config={"model": {"sentence_vectors": {"states": ["phrases"]}}})
    nlp.get_pipe("rrl_categorizer").add_label("FAC")
    nlp.initialize()
    with pytest.raises(ValueError, match="needs `phrases = true`"):
        nlp.update([Example.from_dict(nlp.make_doc("word"), {})])
    with pytest.raises(ValueError, match="`states` takes"):
        build_sentence_pooling(["max"])
    shutil.copy(f"{wordpiece_encoder}/config.json", tmp_path)
    with pytest.raises(ValueError, match="no tokenizer files"):
        WordPieces.from_pretrained(str(tmp_path))


def test_a_gpus_batches_mix_documents_and_have_one_shape(encoder, judgment, monkeypatch):
    nlp, shapes = pipeline(encoder, bf16=False, phrases=True), []
    nlp.initialize()
    texts = ["It is allowed.", judgment[:2000], "No costs."]
    docs = [nlp(text) for text in texts]
    module = nlp.get_pipe("transformer").model.shims[0].module
    monkeypatch.setattr(type(module), "mixes_documents", True)
    layer = module.transformer.encoder
    layer.register_forward_pre_hook(lambda _, inputs: shapes.append(inputs[0].shape[:2]))
    for together, alone in zip(nlp.pipe(texts), docs, strict=True):
        states = [doc._.trf_data.tensors[0] for doc in (together, alone)]
        numpy.testing.assert_allclose(*states, atol=1e-4)
    n_chunks = sum(len(module.pack([span.text for span in doc.sents])) for doc in docs)
    assert shapes == [(GPU_ROWS, GETTER["c_len"])] * math.ceil(n_chunks / (GPU_ROWS - 1))


def test_a_cpu_predicts_in_small_passes(wordpiece_encoder, judgment):
    module, sizes = encoder_module(wordpiece_encoder, sub_batch=1000), []
    embeddings = module.transformer.get_input_embeddings()
    embeddings.register_forward_pre_hook(lambda _, inputs: sizes.append(inputs[0].numel()))
    module(module.pack(judgment.split(".") * 2))
    assert max(sizes) <= PIECES_A_PASS < sum(sizes)
