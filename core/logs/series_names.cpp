#include "core/logs/series_names.h"

#include "core/tables/spelling.h"

#include <algorithm>

namespace lrlab {
namespace {

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) > 0;
}

/// A name's words, from which those that have been understood are struck out.
class Words {
public:
    explicit Words(std::string_view name) : words_(wordsOfName(name)) {}

    bool take(std::initializer_list<std::string_view> wanted) {
        return takeIf([&](const std::string& word) { return isAmong(word, wanted); });
    }
    bool has(std::string_view word) const { return std::ranges::count(words_, word) > 0; }
    template <class Test> bool takeIf(const Test& test) { return std::erase_if(words_, test) > 0; }
    int left() const { return static_cast<int>(words_.size()); }

private:
    Strings words_;
};

bool takeRate(Words& words) {
    const auto isShort = [](const std::string& word) {
        return word == "lrs" ||
               (word.starts_with("lr") && word.find_first_not_of("0123456789", 2) == word.npos);
    };
    return words.takeIf(isShort) || words.take({"learningrate"}) ||
           (words.take({"learning"}) && words.take({"rate", "rates"}));
}

} // namespace

bool namesValidation(std::string_view word) {
    return isAmong(word, {"val", "valid", "validation", "validate", "eval", "evaluation", "dev", "test"});
}

NameMeaning meaningOf(std::string_view name) {
    // W&B's downloads put the run's name first.
    const std::size_t dash = name.rfind(" - ");
    Words words(dash == std::string_view::npos ? name : name.substr(dash + 3));
    // Megatron and Keras log the same again along other axes.
    if (words.take({"scale", "momentum", "beta", "betas"}) || (words.has("weight") && words.has("decay")) ||
        (words.take({"vs"}) && words.take({"samples", "tokens", "iterations", "flops", "time"}))) {
        return {};
    }
    // A chart of both has the line's own name last.
    const bool endsInTraining = name.ends_with("/train") || name.ends_with("/training");
    const bool isTest = words.take({"test"});
    const bool validates = (words.takeIf(namesValidation) || isTest) && !endsInTraining;
    words.take({"train", "training", "trainer", "metrics", "metric", "charts"});
    const bool isOfBatch = words.take({"step", "steps", "iter", "batch"});
    const bool isMean = words.take({"epoch", "avg", "average", "mean", "global", "running", "smoothed"});
    // Lightning counts a validation's batches along an axis of their own.
    int doubt = (isTest ? 4 : 0) + ((validates ? isOfBatch : isMean) ? 2 : 0);
    doubt += (words.take({"total", "all"}) ? 0 : 1) + (isOfBatch ? 1 : 0);
    const auto meaning = [&](Meaning found) {
        return NameMeaning{found, doubt + NameMeaning::ofPart * words.left()};
    };
    if (takeRate(words)) {
        doubt += words.take({"min", "base", "initial"}) ? NameMeaning::ofPart : 0;
        words.take({"no", "decay"});
        return meaning(Meaning::Rate);
    }
    const bool isEntropy = words.has("cross") && words.take({"entropy"});
    if (words.take({"loss", "losses"}) || isEntropy) {
        doubt += words.take({"lm", "ce", "nll", "xent", "cross", "language", "main", "mse"}) ? 4 : 0;
        doubt += words.take({"z", "aux", "auxiliary", "balancing", "router", "kl", "reg"})
                     ? 3 * NameMeaning::ofPart
                     : 0;
        return meaning(validates ? Meaning::ValidationLoss : Meaning::Loss);
    }
    const bool isTop = words.take({"top1", "acc1"});
    if ((words.take({"acc", "accuracy"}) || isTop) && (validates || name.starts_with("metrics/"))) {
        return meaning(Meaning::Accuracy);
    }
    return {};
}

} // namespace lrlab
