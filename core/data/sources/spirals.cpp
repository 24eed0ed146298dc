// Three interleaved spiral arms in the plane. The points are the same whatever the run's seed.
#include "core/base/random.h"
#include "core/data/data_source.h"

namespace lrlab {
namespace spirals_source {

constexpr std::int64_t arms = 3;

DataInfo describe(const Spec&) { return {3000, 900, {2}, arms}; }

Rows generate(std::int64_t count, std::string_view purpose) {
    constexpr double turns = 1.25;
    constexpr double angleNoise = 0.25;
    Random random(0, purpose);
    std::vector<float> points;
    std::vector<std::int64_t> labels;
    for (std::int64_t row = 0; row < count; ++row) {
        const double radius = 0.1 + 0.9 * random.uniform();
        const double arm = static_cast<double>(row % arms) / arms;
        const double angle = 2 * std::numbers::pi * (arm + turns * radius) + angleNoise * random.normal();
        points.push_back(static_cast<float>(radius * std::cos(angle)));
        points.push_back(static_cast<float>(radius * std::sin(angle)));
        labels.push_back(row % arms);
    }
    return {std::move(points), std::move(labels)};
}

LoadedData load(const Spec& spec, const Watch&) {
    const DataInfo info = describe(spec);
    return {generate(info.trainingRows, "training spirals"),
            generate(info.validationRows, "validation spirals")};
}

} // namespace spirals_source

const DataSource& spiralsSource() {
    using namespace spirals_source;
    static const DataSource source{{.name = "spirals",
                                    .label = "Spirals",
                                    .help = "3,000 points on three spiral arms; 900 more validate.",
                                    .fields = dataFields({})},
                                   describe,
                                   load};
    return source;
}

} // namespace lrlab
