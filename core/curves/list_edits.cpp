#include "core/curves/list_edits.h"

#include "core/curves/curves.h"
#include "core/curves/resizing.h"
#include "core/schema/field_text.h"

#include <algorithm>
#include <numeric>

namespace lrlab {

Spec listFromText(std::string_view text) {
    const Spec empty(findKind(curveKinds(), "list"));
    return withFieldText(empty, *empty.kind().findField("values"), text);
}

Spec smoothedList(const Spec& list) {
    Numbers values = list.numbers("values");
    const auto [lowest, highest] = std::ranges::minmax(values);
    const std::size_t widest = std::max<std::size_t>(1, values.size() / 200);
    // Two passes of a plain average make a triangular one, which leaves no corners.
    for (int pass = 0; pass < 2; ++pass) {
        std::vector<long double> sums(values.size() + 1);
        std::inclusive_scan(values.begin(), values.end(), sums.begin() + 1, std::plus(), 0.0L);
        for (std::size_t i = 1; i + 1 < values.size(); ++i) {
            const std::size_t reach = std::min({widest, i, values.size() - 1 - i});
            const auto mean = static_cast<double>((sums[i + reach + 1] - sums[i - reach]) / (2 * reach + 1));
            values[i] = std::clamp(roundToDigits(mean, 6), lowest, highest);
        }
    }
    return list.with("values", std::move(values));
}

Spec listFillingRun(const Spec& list, const CurveContext& context) {
    const Timeline own{std::ssize(list.numbers("values")), {}};
    return resizedCurve(list.with("every", std::nullopt), {own, context.channel}, context.timeline);
}

} // namespace lrlab
