#pragma once

#include <filesystem>
#include <fstream>
#include <string>

namespace lrlab {

/// Text as spreadsheets save it, as UTF-8 and a piece at a time. It is UTF-16 if a byte-order mark says so,
/// and Windows-1252 if its first bytes beyond ASCII are not UTF-8.
class SavedText {
public:
    /// Holds one block of the file at a time. Errors leave naming it to the caller.
    static SavedText ofFile(const std::filesystem::path& path);
    static SavedText ofBytes(std::string bytes);

    /// Empty at the end, and valid until the next call. Bytes that are not text are an InputError, once all
    /// before them is handed over.
    std::string_view next();

    /// How much of the file has been read.
    double share() const { return size_ > 0 ? std::min(1.0, read_ / size_) : 1; }
    /// Empty while all has been ASCII.
    const std::string& encoding() const { return encoding_; }

private:
    void readBlock();
    void takeByteOrderMark();
    bool isWide() const { return encoding_.starts_with("UTF-16"); }

    std::ifstream file_;
    double size_ = 0;
    double read_ = 0;
    std::string bytes_;
    std::string piece_;
    std::string encoding_;
    bool binary_ = false;
};

} // namespace lrlab
