#include "core/data/data_source.h"

#include <numeric>

namespace lrlab {

const DataSource& fashionMnistSource();
const DataSource& spiralsSource();
const DataSource& csvSource();
const DataSource& npzSource();
const DataSource& idxSource();
const DataSource& cifarSource();
const DataSource& imagesSource();
const DataSource& textSource();

const Registry& dataSources() {
    static const Registry sources{&fashionMnistSource(), &spiralsSource(), &csvSource(),    &npzSource(),
                                  &idxSource(),          &cifarSource(),   &imagesSource(), &textSource()};
    return sources;
}

std::vector<Field> dataFields(const std::vector<Field>& own) {
    std::vector<Field> fields{{.name = "batch_size",
                               .label = "Batch",
                               .help = "Rows in each batch. The last partial batch of an epoch is dropped.",
                               .type = FieldType::Whole,
                               .fallback = 64.0,
                               .bounds = Bounds::between(1, 1e9)},
                              {.name = "shuffle",
                               .label = "Shuffle",
                               .help = "Takes the rows in a new order each epoch.",
                               .type = FieldType::Flag,
                               .fallback = true,
                               .advanced = true}};
    fields.insert(fields.end(), own.begin(), own.end());
    return fields;
}

Spec rowsOf(const Spec& data) { return data.with("batch_size", std::nullopt).with("shuffle", std::nullopt); }

double valueCount(const Shape& shape) {
    return std::accumulate(shape.begin(), shape.end(), 1.0,
                           [](double size, std::int64_t side) { return size * static_cast<double>(side); });
}

} // namespace lrlab
