#include "base/fingerprint.hpp"

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/nil_generator.hpp>
#include <boost/uuid/uuid_io.hpp>

namespace warpgauge {

std::string fingerprint(std::string_view content) {
  const boost::uuids::name_generator_sha1 generate(boost::uuids::nil_uuid());
  return boost::uuids::to_string(
      generate(static_cast<const void*>(content.data()), content.size()));
}

}  // namespace warpgauge
