#pragma once

#include "core/optimizers/optimizer_kind.h"

// A second-order method is generic over its batch, so that a network's tensors and a surface's two numbers
// share it. A batch is one step's loss as a function of all the trained parameters, and has:
//   using Vector;                          with a tensor's add, sub, mul, neg, clone, add_, sub_ and mul_
//   static dot, largest, absoluteSum, zerosLike
//   position(), moveTo(position), evaluate(), lossAlone()
//   hessian()                              a function that multiplies by the Hessian where it stands
namespace lrlab {

template <class Vector> struct Evaluation {
    double loss = 0;
    Vector gradient;
};

/// What a step did, for those who watch it.
template <class Vector> struct StepNotes {
    /// The moves that it made or tried, one after another.
    std::vector<Vector> moves;
    /// Of a trust region, before and after the step; 0 for a method that has none.
    double radius = 0;
    double nextRadius = 0;
    /// The changes of loss that the quadratic model promised, and that the move gave.
    double predicted = 0;
    double actual = 0;
    bool accepted = true;
};

/// An optimizer that takes all the trained parameters as one vector, and evaluates a batch many times.
template <class Batch> class SecondOrderMethod {
public:
    using Vector = typename Batch::Vector;

    struct Memory {
        /// A few numbers, always as many.
        Numbers counts;
        /// Vectors over the parameters, in lists by name.
        std::map<std::string, std::vector<Vector>> vectors;
    };

    virtual ~SecondOrderMethod() = default;

    /// `start` is the batch's evaluation where it stands. `notes` may be null.
    virtual void step(Batch& batch, Evaluation<Vector> start, double rate, StepNotes<Vector>* notes) = 0;
    virtual Memory memory() const = 0;
    /// `memory` has the counts and the names that `memory()` gives.
    virtual void recall(Memory memory) = 0;
};

} // namespace lrlab
