#include "core/export/export_target.h"

#include <ostream>

namespace lrlab {

const ExportTarget& pytorchTarget();
const ExportTarget& csvTarget();

namespace {

/// Takes text up to a limit, then fails the stream, at which writers stop.
class LimitedBuffer : public std::streambuf {
public:
    LimitedBuffer(std::string& text, std::size_t limit) : text_(text), limit_(limit) {}

protected:
    std::streamsize xsputn(const char* bytes, std::streamsize count) override {
        const std::size_t taken = std::min(static_cast<std::size_t>(count), limit_ - text_.size());
        text_.append(bytes, taken);
        return static_cast<std::streamsize>(taken);
    }

    int_type overflow(int_type letter) override {
        const char byte = traits_type::to_char_type(letter);
        return xsputn(&byte, 1) == 1 ? letter : traits_type::eof();
    }

private:
    std::string& text_;
    std::size_t limit_;
};

} // namespace

const Registry& exportTargets() {
    static const Registry targets{&pytorchTarget(), &csvTarget()};
    return targets;
}

const ExportTarget& findExportTarget(std::string_view name, const std::string& path) {
    return static_cast<const ExportTarget&>(findKind(exportTargets(), name, path));
}

ExportText exportText(const ExportTarget& target, const Plan& plan, std::size_t maxBytes) {
    ExportText result;
    LimitedBuffer buffer(result.text, maxBytes);
    std::ostream stream(&buffer);
    target.write(plan, stream);
    result.complete = stream.good();
    if (!result.complete) {
        result.text.resize(result.text.rfind('\n') + 1);
    }
    return result;
}

} // namespace lrlab
