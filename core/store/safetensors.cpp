#include "core/store/safetensors.h"

#include "core/base/input_error.h"
#include "core/base/json.h"

#include <bit>
#include <cstring>

namespace lrlab {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

constexpr std::size_t lengthBytes = sizeof(std::uint64_t);

StoredTensor readEntry(const std::string& name, const Json& entry, std::string_view data) {
    const auto offsets = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
    if (offsets[0] > offsets[1] || offsets[1] > data.size()) {
        throw InputError("", cat("the file is cut short: ", quote(name), " lies past its end"));
    }
    return {entry.at("dtype").get<std::string>(), entry.at("shape").get<Shape>(),
            data.substr(offsets[0], offsets[1] - offsets[0])};
}

} // namespace

SafetensorsFile parseSafetensors(std::string_view file) {
    if (file.empty()) {
        throw InputError("", "the file is empty");
    }
    if (file.starts_with("PK\x03\x04") || file.starts_with("\x80\x02\x8a")) {
        throw InputError("",
                         "this looks like a file from torch.save; save it with safetensors.torch.save_file");
    }
    if (file.size() <= lengthBytes || file[lengthBytes] != '{') {
        throw InputError("", "this is not a safetensors file");
    }
    std::uint64_t headerBytes = 0;
    std::memcpy(&headerBytes, file.data(), lengthBytes);
    file.remove_prefix(lengthBytes);
    if (headerBytes > file.size()) {
        throw InputError("", "the file is cut short within its header");
    }
    try {
        const Json header = parseJson(file.substr(0, headerBytes));
        SafetensorsFile parsed;
        for (const auto& item : header.items()) {
            if (item.key() != "__metadata__") {
                parsed.tensors[item.key()] = readEntry(item.key(), item.value(), file.substr(headerBytes));
                continue;
            }
            for (const auto& entry : item.value().items()) {
                if (entry.value().is_string()) {
                    parsed.metadata[entry.key()] = entry.value().get<std::string>();
                }
            }
        }
        return parsed;
    } catch (const Json::exception&) {
        throw InputError("", "the file's header is damaged");
    }
}

std::string safetensorsFile(const StoredTensors& tensors, const Metadata& metadata) {
    Json header{{"__metadata__", {{"format", "pt"}}}};
    for (const auto& [key, value] : metadata) {
        header["__metadata__"][key] = value;
    }
    std::string data;
    // Eight-byte types come first, so that every tensor is aligned.
    for (const bool wide : {true, false}) {
        for (const auto& [name, tensor] : tensors) {
            if (tensor.type.ends_with("64") == wide) {
                header[name] = {{"dtype", tensor.type},
                                {"shape", tensor.shape},
                                {"data_offsets", {data.size(), data.size() + tensor.bytes.size()}}};
                data += tensor.bytes;
            }
        }
    }
    std::string text = jsonLine(header);
    text.append((lengthBytes - text.size() % lengthBytes) % lengthBytes, ' ');
    const auto length = std::bit_cast<std::array<char, lengthBytes>>(std::uint64_t{text.size()});
    return std::string(length.begin(), length.end()) + text + data;
}

} // namespace lrlab
