#include "tests/support/event_records.h"

#include <isa-l/crc.h>
#include <protozero/pbf_writer.hpp>

#include <bit>
#include <fstream>

namespace lrlab::test {
namespace {

template <class Number> std::string bytesOf(Number number) {
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::string withChecksum(std::string bytes) {
    const std::uint32_t sum =
        ~crc32_iscsi(reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(bytes.size()), ~0U);
    return bytes += bytesOf(std::rotr(sum, 15) + 0xa282ead8U);
}

} // namespace

std::string eventRecord(std::string_view message) {
    return withChecksum(bytesOf<std::uint64_t>(message.size())) + withChecksum(std::string(message));
}

std::string scalarRecord(std::string_view tag, Step step, double value, double time) {
    std::string message;
    {
        protozero::pbf_writer event(message);
        event.add_double(1, time);
        event.add_int64(2, step);
        protozero::pbf_writer summary(event, 5);
        protozero::pbf_writer scalar(summary, 1);
        scalar.add_string(1, tag.data(), tag.size());
        scalar.add_float(2, static_cast<float>(value));
    }
    return eventRecord(message);
}

void appendTo(const std::filesystem::path& file, std::string_view bytes) {
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary | std::ios::app) << bytes;
}

} // namespace lrlab::test
