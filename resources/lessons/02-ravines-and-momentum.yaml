lrlab_lesson: 1
title: Ravines and momentum
summary: Why one rate cannot suit two curvatures, and how momentum helps.
project:
  model: {kind: surface, name: bowl, condition: 50}
  steps: 100
  lr: 0.036
pages:
  - title: Why does descent crawl?
    text: |
      This bowl is 50 times as curved across as along: a ravine.

      The path bounces from wall to wall, and creeps along the floor. After 20 steps it has come about halfway.

      A higher rate would cross the floor sooner, but at 0.041 the bounces already grow without end. The steep direction
      sets the rate, and the flat one sets the time.
    claims:
      - says: The path bounces from wall to wall
        holds: "[turns_y 20] == 19"
      - says: After 20 steps it has come about halfway
        holds: "abs([x 20] / [x 0] - 0.5) < 0.05"
      - says: at 0.041 the bounces already grow without end
        holds: "[lr=0.041: loss] > 10 * [lr=0.041: loss 50] && [lr=0.041: loss 50] > [loss 0]"

  - title: Add momentum
    text: |
      With **momentum**, each step repeats a share of the step before, and adds the new gradient to that.

      We keep the rate and give it a momentum of 0.7. What will it do to the crawl along the floor?
    choices:
      - Nothing, since the rate is the same.
      - It gets there much sooner.
      - The bounces pile up, and it blows up within 20 steps.
    answer: 2
    result:
      set:
        momentum: 0.7
        race: [{name: Momentum 0.7, lead: true}, {name: No momentum, lr: 0.036}]
      text: |
        It is nine tenths of the way along the floor after about 15 steps, and plain descent after more than 60.

        Along the floor every gradient points the same way, so the pushes add up. Across it they keep changing sign, so they
        do not, and the bounces still die away. Step through with **+1**: the dotted arrow is the momentum's part, and the solid one the gradient's.
      claims:
        - says: nine tenths of the way along the floor after about 15 steps
          holds: "[x 14] < -0.4 && [x 16] > -0.4"
        - says: plain descent after more than 60
          holds: "[No momentum: x 60] < -0.4 && [No momentum: x 64] > -0.4"
        - says: Along the floor every gradient points the same way, so the pushes add up
          holds: "[turns_x 20] == 0 && [x 6] - [x 5] > 2 * ([x 1] - [x 0])"
        - says: Across it they keep changing sign, so they do not, and the bounces still die away
          holds: "[turns_y 20] >= 10 && abs([y 20]) < 0.05 * [y 0]"

  - title: How much is too much?
    set:
      momentum: 0.3
      race: [{name: Yours, lead: true}, {name: No momentum, lr: 0.036}]
    text: |
      **Drag** the handle on the momentum plot, all the way up to 0.95. Watch the loss on the right.

      Which momentum ends lowest?
    result:
      set:
        momentum: 0.95
        race:
          - {name: Momentum 0.95, lead: true}
          - {name: No momentum, lr: 0.036}
          - {name: Momentum 0.7, lr: 0.036, momentum: 0.7}
      text: |
        About 0.7 is best here. At 0.95 the path shoots past the bottom and swings back and forth, like a ball with too
        little friction. It ends higher than with no momentum at all.
      claims:
        - says: About 0.7 is best here
          holds: "[momentum=0.7: loss] < min([momentum=0.5: loss], [momentum=0.6: loss], [momentum=0.8: loss], [momentum=0.9: loss])"
        - says: shoots past the bottom and swings back and forth
          holds: "[x 16] > 1 && [turns_x 100] >= 4"
        - says: It ends higher than with no momentum at all
          holds: "[loss] > [No momentum: loss]"

  - title: When does it matter?
    set:
      momentum: 0.7
      race: [{name: Momentum 0.7, lead: true}, {name: No momentum, lr: 0.036}]
    text: |
      Suppose that the bowl were round, and each racer had a rate of 0.9. Which would be faster?
    choices: [The one with momentum., The one without.]
    answer: 2
    result:
      set:
        model: {condition: 1}
        lr: 0.9
        momentum: null
        race: [{name: Momentum 0.7, lr: 0.9, momentum: 0.7}, {name: No momentum, lead: true}]
      text: |
        Plain descent brings the loss under 0.001 in two steps, and momentum takes over ten times as many. With one
        curvature, one rate suits every direction, and momentum only overshoots. It is a cure for ravines.
      claims:
        - says: Plain descent brings the loss under 0.001 in two steps
          holds: "[No momentum: steps_to 0.001] == 2"
        - says: momentum takes over ten times as many
          holds: "[Momentum 0.7: steps_to 0.001] > 20"
        - says: momentum only overshoots
          holds: "[Momentum 0.7: x 2] > 1"
