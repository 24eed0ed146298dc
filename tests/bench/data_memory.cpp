// The memory that loading a data set takes, beside the size of the result: data_memory [FILE OR FOLDER]
#include "core/data/own_data.h"

#include <sys/resource.h>

#include <iostream>

using namespace lrlab;

namespace {

double peakBytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) * 1024;
}

double bytesOf(const Rows& rows) {
    const auto size = [](const auto& values) { return static_cast<double>(std::span(values).size_bytes()); };
    return std::visit(size, rows.inputs) + size(rows.labels) + size(rows.values);
}

} // namespace

int main(int count, char** arguments) try {
    const std::filesystem::path path = count > 1 ? arguments[1] : "/usr/share/datasets/fashion-mnist";
    const std::optional<Spec> data = recogniseData(std::filesystem::absolute(path));
    if (!data) {
        std::cerr << "no data source recognises " << path << '\n';
        return 2;
    }
    const LoadedData loaded = dataSource(*data).load(*data, unwatched);
    const double result = bytesOf(loaded.training) + bytesOf(loaded.validation);
    std::cout << cat(data->kind().name, ": ", byteSize(result), " loaded, ", byteSize(peakBytes()),
                     " at the peak, ", fixed(peakBytes() / result, 2), " times as much\n");
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
