#pragma once

#include "core/base/text.h"

// What the names in logs mean.
namespace lrlab {

enum class Meaning : std::uint8_t { Rate, Loss, ValidationLoss, Accuracy, Other };

struct NameMeaning {
    Meaning meaning = Meaning::Other;
    /// Of several with one meaning, the lowest is the likeliest. From `ofPart` on, it names a part of a loss
    /// or something else besides.
    int doubt = 0;

    static constexpr int ofPart = 10;
};

NameMeaning meaningOf(std::string_view name);

/// Whether the word is such as `val` or `test`.
bool namesValidation(std::string_view word);

} // namespace lrlab
