"""An encoder with random weights, which is small enough to make in a test."""


def save_tiny_encoder(folder, sentences, seed=0, family="xlm-roberta"):
    """Save an encoder whose word pieces come from some sentences, and return its folder."""
    import tokenizers
    import torch
    import transformers

    pieces = tokenizers.Tokenizer(tokenizers.models.BPE(unk_token="<unk>"))
    pieces.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    marks = ["<s>", "<pad>", "</s>", "<unk>"]
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=200, special_tokens=marks, show_progress=False
    )
    pieces.train_from_iterator(map(" ".join, sentences), trainer)
    pieces.post_processor = tokenizers.processors.RobertaProcessing(("</s>", 2), ("<s>", 0))

    sizes = {"hidden_size": 32, "intermediate_size": 64, "max_position_embeddings": 24}
    config = transformers.AutoConfig.for_model(
        family, vocab_size=200, num_hidden_layers=3, num_attention_heads=2, **sizes
    )
    torch.manual_seed(seed)
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    pieces.save(str(folder / "tokenizer.json"))
    return folder
