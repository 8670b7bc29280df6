"""Speed, start-up time and memory of our pipelines, beside the papers' models."""
