#include "core/base/base64.h"
#include "core/protocol/wire_json.h"

namespace lrlab::wire {

Json fromPiece(const FilePiece& piece) {
    return {{"type", "file"}, {"run", piece.run}, {"name", piece.name}, {"base64", toBase64(piece.bytes)}};
}

FilePiece toPiece(const Json& json) {
    return {whole(json, "run"), json.at("name").get<std::string>(),
            fromBase64(json.at("base64").get<std::string>())};
}

} // namespace lrlab::wire
