#pragma once

#include "core/data/npy_array.h"

#include <memory>

struct zip;

namespace lrlab {

/// Of the numbers in an array.
struct Moments {
    double mean = std::numeric_limits<double>::quiet_NaN();
    double deviation = std::numeric_limits<double>::quiet_NaN();
};

/// A zip archive of .npy files, as `np.savez` writes. Every fault is an InputError that names it.
class NpzFile {
public:
    /// Reads the arrays' headers, and checks them against what the archive holds.
    NpzFile(std::filesystem::path path, const Watch& watch);

    const std::filesystem::path& path() const { return path_; }
    const std::vector<NpyArray>& arrays() const { return arrays_; }
    /// How many of its members are not arrays.
    std::int64_t otherMembers() const { return otherMembers_; }
    /// Not a number until the array has been read.
    Moments momentsOf(const NpyArray& array) const { return members_[&array - arrays_.data()].moments; }

    [[noreturn]] void refuse(const NpyArray& array, const std::string& problem) const;

    /// Gives `visit` whole items, a block at a time, in the order in which they are stored.
    void readItems(const NpyArray& array, const Watch& watch,
                   const std::function<void(std::string_view)>& visit);

    /// Calls `visit(row, place, number)` for each number, and refuses any that a float cannot hold. `steps`
    /// says how far the place in a row moves along each axis but the first.
    template <class Visit>
    void forEachNumber(const NpyArray& array, const Shape& steps, const Watch& watch, const Visit& visit) {
        std::vector<Axis> axes = axesOf(array, steps);
        std::int64_t row = 0;
        std::int64_t place = 0;
        readNumbers(array, watch, [&](std::span<const double> numbers) {
            for (const double number : numbers) {
                visit(row, place, number);
                for (Axis& axis : axes) {
                    const std::int64_t move = ++axis.index < axis.size ? 1 : 1 - axis.size;
                    row += move * axis.rowStep;
                    place += move * axis.placeStep;
                    if (move == 1) {
                        break;
                    }
                    axis.index = 0;
                }
            }
        });
    }

private:
    struct Member {
        std::uint64_t index = 0;
        std::size_t headerBytes = 0;
        Moments moments;
    };
    struct Axis {
        std::int64_t size = 0;
        std::int64_t rowStep = 0;
        std::int64_t placeStep = 0;
        std::int64_t index = 0;
    };

    /// The one that changes from item to item comes first.
    static std::vector<Axis> axesOf(const NpyArray& array, const Shape& steps);
    void addMember(std::uint64_t index, std::size_t archiveBytes);
    void readNumbers(const NpyArray& array, const Watch& watch,
                     const std::function<void(std::span<const double>)>& visit);

    std::filesystem::path path_;
    std::unique_ptr<zip, void (*)(zip*)> archive_;
    std::vector<NpyArray> arrays_;
    std::vector<Member> members_;
    std::int64_t otherMembers_ = 0;
};

/// The steps of a row of this shape whose last axis changes fastest.
Shape stepsOfRow(const Shape& row);

} // namespace lrlab
