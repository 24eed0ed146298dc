# A recipe that keeps the arguments under a key.
model: some/model
shared: &shared
  max_steps: 1_000
  adam_beta2: 0.5
training:
  <<: *shared
  learning_rate: "2e-5"
  lr_scheduler_type: cosine_with_min_lr
  lr_scheduler_kwargs: '{"min_lr_rate": 0.1}'
  warmup_ratio: 0.1
  adam_beta2: 0.95
  adam_epsilon: 1e-6
  weight_decay: 0.1
  max_grad_norm: 0.5
  gradient_accumulation_steps: 4
