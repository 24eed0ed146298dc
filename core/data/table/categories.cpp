#include "core/data/table/categories.h"

#include "core/data/table/table_column.h"
#include "core/tables/spelling.h"

#include <algorithm>

namespace lrlab {

std::size_t Categories::add(std::string name) {
    const auto [place, isNew] = spellings_.try_emplace(std::move(name), Spelling{found_.size()});
    auto& [text, spelling] = *place;
    if (isNew && merges_) {
        spelling.number = plainNumbers_.try_emplace(plainSpelling(text), found_.size()).first->second;
    }
    if (spelling.number == found_.size()) {
        found_.push_back({text, 0});
        commonest_.push_back(0);
    } else if (isNew && firstMerge_.empty()) {
        firstMerge_ = cat(quote(found_[spelling.number].name), " and ", quote(text));
    }
    ClassReport& one = found_[spelling.number];
    ++one.rows;
    ++spelling.rows;
    // A tie goes by the alphabet, so that the rows' order does not matter.
    if (std::int64_t& most = commonest_[spelling.number];
        spelling.rows > most || (spelling.rows == most && text < one.name)) {
        most = spelling.rows;
        one.name = text;
    }
    return spelling.number;
}

std::vector<std::size_t> Categories::ranks() const {
    std::vector<std::tuple<double, std::string_view, std::size_t>> sorted;
    for (const ClassReport& one : found_) {
        const std::optional<double> number = roughNumber(cellNumber(one.name));
        sorted.emplace_back(number && fitsFloat(*number) ? *number : HUGE_VAL, one.name, sorted.size());
    }
    std::ranges::sort(sorted);
    std::vector<std::size_t> ranks(sorted.size());
    for (std::size_t rank = 0; rank < sorted.size(); ++rank) {
        ranks[std::get<2>(sorted[rank])] = rank;
    }
    return ranks;
}

std::vector<ClassReport> Categories::sorted() const {
    std::vector<ClassReport> all(size());
    for (std::size_t i = 0; const std::size_t rank : ranks()) {
        all[rank] = found_[i++];
    }
    return all;
}

} // namespace lrlab
