#include "core/protocol/messages.h"

#include "core/base/cause.h"
#include "core/base/input_error.h"

namespace lrlab {

void sendInPieces(RunId run, const char* name, std::string_view file,
                  const std::function<void(FilePiece)>& send) {
    constexpr std::size_t pieceBytes = std::size_t{1} << 20;
    for (std::size_t first = 0; first < file.size(); first += pieceBytes) {
        send({run, name, std::string(file.substr(first, pieceBytes))});
    }
}

event::Failed currentFailure(RunId run) {
    try {
        throw;
    } catch (const InputError& error) {
        return {run, error.problem(), error.field(), true};
    } catch (const std::exception& error) {
        return {run, causeOf(error), "", false};
    }
}

void rethrow(const event::Failed& failure) {
    if (failure.badInput) {
        throw InputError(failure.field, failure.message);
    }
    throw std::runtime_error(failure.text());
}

} // namespace lrlab
