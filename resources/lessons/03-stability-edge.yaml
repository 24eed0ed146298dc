lrlab_lesson: 1
title: The stability edge
summary: The exact rate at which descent blows up, and a network that trains right on it.
project:
  model: {kind: surface, name: bowl, condition: 10}
  steps: 80
  lr: 0.15
pages:
  - title: Where exactly does it break?
    ceiling: true
    text: |
      The **sharpness** λ is the curvature in the steepest direction. Here it is 10. Each step multiplies the distance
      from the floor by (1−rate·λ).

      The dashed red line on the rate plot is at 2/λ, which is 0.2. **Drag** the rate slowly up through it.
    claims:
      - says: Here it is 10
        holds: "[sharpness 0 80] == 10"
      - says: Each step multiplies the distance from the floor by (1−rate·λ)
        holds: "abs([y 5] / [y 4] - (1 - 0.15 * 10)) < 1e-9"
      - says: 2/λ, which is 0.2
        holds: "abs([ceiling 0 80] - 0.2) < 1e-9"
    result:
      ceiling: true
      set:
        lr: 0.2
        race: [{name: On the edge, lead: true}, {name: 1% below, lr: 0.198}, {name: 1% above, lr: 0.202}]
      text: |
        On the edge the factor is −1, so it bounces for ever at the same height. One per cent below, the bounces shrink.
        One per cent above, they grow.
      claims:
        - says: it bounces for ever at the same height
          holds: "abs([y] - [y 0]) < 1e-9 && [turns_y 80] == 79"
        - says: One per cent below, the bounces shrink
          holds: "abs([1% below: y]) < [y 0] / 2"
        - says: One per cent above, they grow
          holds: "abs([1% above: y]) > 2 * [y 0]"

  - title: Momentum and the edge
    set: {lr: 0.3}
    ceiling: true
    text: |
      At 0.3 descent blows up. Now we add a momentum of 0.7 and keep that rate. What happens?
    claims:
      - says: At 0.3 descent blows up
        holds: "[loss] > 1e30"
    choices:
      - It blows up even faster.
      - Nothing changes.
      - It becomes stable.
    answer: 3
    result:
      set: {momentum: 0.7}
      ceiling: true
      text: |
        It converges. When the path bounces, the last step points against the new gradient and softens it. With
        momentum β, which the rule on the right calls μ, the ceiling is (2 + 2β)/λ, here 0.34.

        **Drag** the momentum down: under 0.5 it blows up again.
      claims:
        - says: It converges
          holds: "[loss] < 1e-6"
        - says: here 0.34
          holds: "abs([ceiling 0] - 0.34) < 1e-9 && [lr=0.33: loss] < 1e-6 && [lr=0.35: loss] > 1e6"
        - says: under 0.5 it blows up again
          holds: "[momentum=0.49: loss] > 100 * [loss 0] && [momentum=0.52: loss] < [loss 0] / 100"

  - title: The whole map
    show: map
    map: ["lr=0.02:0.44:22:linear", "momentum=0:0.9:19"]
    text: |
      Each cell is a run, and brighter is lower. Theory draws the black line: the runs converge to its left and blow up
      to its right, where the cells are grey.

      The diamond is the pair that theory calls fastest, a rate of 0.23 with a momentum of 0.27. It beats the best rate
      without momentum by over twenty powers of ten.

      **Click** a cell to take its values, and look at them on the Landscape page.
    claims:
      - says: the runs converge to its left and blow up to its right
        holds: >
          max([lr=0.18: loss], [lr=0.28, momentum=0.5: loss], [lr=0.36, momentum=0.9: loss]) < [loss 0] / 10 &&
          min([lr=0.22: loss], [lr=0.32, momentum=0.5: loss], [lr=0.4, momentum=0.9: loss]) > 1000 * [loss 0]
      - says: the pair that theory calls fastest, a rate of 0.23 with a momentum of 0.27
        holds: >
          [lr=0.23, momentum=0.27: loss] < min([lr=0.21, momentum=0.27: loss], [lr=0.25, momentum=0.27: loss],
          [lr=0.23, momentum=0.23: loss], [lr=0.23, momentum=0.35: loss])
      - says: It beats the best rate without momentum by over twenty powers of ten
        holds: "[lr=0.23, momentum=0.27: loss] < 1e-20 * min([lr=0.178: loss], [lr=0.182: loss], [lr=0.186: loss])"

  - title: A network finds the edge
    set:
      data: {source: spirals, batch_size: 3000}
      model: {kind: mlp, hidden: [32, 32], name: null, condition: null}
      steps: 600
      lr: 0.3
    show: train
    text: |
      A network's sharpness changes as it trains. This one uses all its data at each step, and starts with a ceiling
      over four times its rate of 0.3. What will the ceiling do?
    claims:
      - says: starts with a ceiling over four times its rate
        holds: "[ceiling 0] > 4 * 0.3"
    choices:
      - It stays far above the rate.
      - It comes down to the rate, and stays near it.
      - It falls far below the rate, and training blows up.
    answer: 2
    result:
      ceiling: true
      text: |
        The network grows sharper until the ceiling meets the rate. From then on the loss keeps falling, in most runs
        with jumps, and the ceiling hovers near the rate. Cohen and others (2021) named this the *edge of stability*.

        **Drag** the rate up to 0.5, and the ceiling ends higher too: the rate limits how sharp the network gets.
      claims:
        - says: The network grows sharper until the ceiling meets the rate
          holds: "[sharpness 300 600] > 3 * [sharpness 0] && [ceiling 300 450] < 1.4 * 0.3"
        - says: the loss keeps falling
          holds: "[loss 500 599] < [loss 300 400]"
        - says: in most runs with jumps
          holds: "[rises 200 599] > 10"
          on_average: true
        - says: the ceiling hovers near the rate
          holds: "abs([ceiling 300 600] / 0.3 - 1) < 0.5"
        - says: to 0.5, and the ceiling ends higher too
          holds: "[lr=0.5: ceiling 300 600] > max(0.5, 1.3 * [ceiling 300 600])"
