#pragma once

#include <filesystem>

namespace lrlab {

/// A claim on a folder that other claims on this computer respect. It writes nothing, and ends with the
/// process however that ends. Where the folder cannot be locked at all, every claim succeeds.
class FolderLock {
public:
    /// Claims nothing yet.
    explicit FolderLock(const std::filesystem::path& folder);
    ~FolderLock();
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;

    /// False when there is another claim. This one is then given up.
    bool holdAlone();
    /// Waits a moment for one who holds it alone.
    void share();

private:
    int folder_;
};

} // namespace lrlab
