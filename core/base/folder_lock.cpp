#include "core/base/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <thread>

namespace lrlab {
namespace {

bool tryLock(int file, int mode) { return flock(file, mode | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

} // namespace

FolderLock::FolderLock(const std::filesystem::path& folder)
    : folder_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {}

FolderLock::~FolderLock() {
    if (folder_ >= 0) {
        // Closing is not enough while a child that is being started has a copy.
        flock(folder_, LOCK_UN);
        close(folder_);
    }
}

// NOLINTBEGIN(readability-make-member-function-const): the state that they change is the system's.
bool FolderLock::holdAlone() { return tryLock(folder_, LOCK_EX); }

void FolderLock::share() {
    for (int tries = 0; tries < 100 && !tryLock(folder_, LOCK_SH); ++tries) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}
// NOLINTEND(readability-make-member-function-const)

} // namespace lrlab
