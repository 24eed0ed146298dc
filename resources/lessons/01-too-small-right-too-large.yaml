lrlab_lesson: 1
title: Too small, right and too large
summary: What the learning rate does, on a bowl with two weights.
project:
  model: {kind: surface, name: bowl, condition: 4}
  steps: 40
  lr: 0.01
pages:
  - title: How long should a step be?
    text: |
      This bowl is the loss of a model with two weights, x and y. Each line joins points of equal loss, and the cross marks the
      bottom.

      Gradient descent starts at the ring and steps downhill. Each step is the slope times the **learning rate**.

      At a rate of 0.01 the loss falls at every step, but after all 40 it is not even halfway to the cross.

      Drag the slider under the plots to any step, and read its numbers on the right.
    claims:
      - says: the loss falls at every step
        holds: "[rises] == 0"
      - says: not even halfway to the cross
        holds: "[x]^2 + [y]^2 > ([x 0]^2 + [y 0]^2) / 4"

  - title: Bigger is faster?
    text: |
      A small rate is slow. Suppose that we make it 0.52, about fifty times as large. What will happen?
    choices:
      - It reaches the bottom in about one step.
      - It overshoots a few times, and then settles.
      - It overshoots more at each step, and never settles.
    answer: 3
    result:
      set: {lr: 0.52}
      text: |
        Each step jumps across the bowl and lands higher up the far wall. The slope is steeper there, so the next jump
        is longer still. The loss ends over a hundred times as high as it began.
      claims:
        - says: Each step jumps across the bowl and lands higher up the far wall
          holds: "[turns_y 40] == 39 && [y 1] < -[y 0] && [y 2] > -[y 1] && abs([y]) > abs([y 39])"
        - says: The loss ends over a hundred times as high as it began
          holds: "[loss] > 100 * [loss 0]"

  - title: Find a good rate
    set:
      lr: 0.1
      race:
        - {name: Yours, lead: true}
        - {name: Too small, lr: 0.01}
        - {name: Too large, lr: 0.52}
    text: |
      **Drag** the round handle on the learning rate plot up and down. Your path is redrawn as you move.

      Can you bring the loss under 0.01 within ten steps? Where does the path begin to zigzag?
    result:
      set: {lr: 0.4}
      text: |
        At 0.4 it takes seven steps. The path zigzags at any rate above 0.25, and that does no harm at first: 0.4 is
        faster than 0.25. At 0.48 it is slow again, and past 0.5 it blows up.

        So the best rate is only a little below the rate that fails.
      claims:
        - says: At 0.4 it takes seven steps
          holds: "[steps_to 0.01] == 7"
        - says: The path zigzags at any rate above 0.25
          holds: "[lr=0.24: turns_y 10] == 0 && [lr=0.26: turns_y 10] == 9 && [turns_y 10] == 9"
        - says: 0.4 is faster than 0.25. At 0.48 it is slow again
          holds: "[steps_to 0.01] < [lr=0.25: steps_to 0.01] && [lr=0.48: steps_to 0.01] > 30"
        - says: past 0.5 it blows up
          holds: "[lr=0.495: loss] < [loss 0] / 4 && [lr=0.505: loss] > [lr=0.505: loss 20]"
        - says: the best rate is only a little below the rate that fails
          holds: "[loss] < min([lr=0.3: loss], [lr=0.35: loss], [lr=0.45: loss])"

  - title: A real network
    set:
      data: {source: spirals}
      model: {kind: mlp, hidden: [32, 32], name: null, condition: null}
      steps: 600
      lr: 0.003
      momentum: 0.9
    show: landscape
    text: |
      This network must sort three spiral arms. On the left is what it predicts, and on the right its path over a slice
      of its own loss. At a rate of 0.003 it gets under half of the points right.

      **Drag** the rate up, and press **Play** to watch it learn.
    claims:
      - says: under half of the points right
        holds: "[accuracy] < 0.5"
    result:
      set: {lr: 0.05}
      runs:
        - {name: Too small, set: {lr: 0.003}}
        - {name: Too large, set: {lr: 1}}
      text: |
        The same three cases appear. At 0.05 it gets over 95% right. At 1 it is back under half.

        Click a run on the right to see its boundary.
      claims:
        - says: At 0.05 it gets over 95% right
          holds: "[accuracy] > 0.95"
        - says: At 1 it is back under half
          holds: "[Too large: accuracy] < 0.5"
