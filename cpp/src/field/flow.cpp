#include "field/flow.hpp"

#include <string>

#include "field/farneback.hpp"
#include "field/horn_schunck.hpp"
#include "field/integer_tvl1.hpp"
#include "field/lucas_kanade.hpp"
#include "field/picture.hpp"
#include "field/tvl1.hpp"
#include "frame/frame_scaler.hpp"
#include "gbhlfd/errors.hpp"
#include "gbhlfd/flow.hpp"

namespace gbhlfd {

std::unique_ptr<FlowStream> make_flow_stream(FlowMethod method, Size size) {
    switch (method) {
        case FlowMethod::farneback:
            return std::make_unique<Farneback>(size);
        case FlowMethod::tvl1:
            return std::make_unique<TvL1>(size, TvL1::thorough);
        case FlowMethod::quick_tvl1:
            return std::make_unique<TvL1>(size, TvL1::quick);
        case FlowMethod::integer_tvl1:
            return std::make_unique<IntegerTvL1>(size);
        case FlowMethod::horn_schunck:
            return std::make_unique<HornSchunck>(size);
        case FlowMethod::lucas_kanade:
            return std::make_unique<LucasKanade>(size);
        default:
            throw ModelError("the core does not compute this kind of flow");
    }
}

Flow optical_flow(const Frame& first, const Frame& second, FlowMethod method) {
    const Size size = checked_picture_size(first);
    const Size other = checked_picture_size(second);
    if (size != other) {
        throw VideoError("the frames must have one size, got " + std::to_string(size.width) + "x" +
                         std::to_string(size.height) + " and " + std::to_string(other.width) + "x" +
                         std::to_string(other.height));
    }
    const auto stream = make_flow_stream(method, size);
    FrameScaler scaler(size, FrameScaler::Filter::area, 0);
    Plane grey(size);
    Plane along_x(size);
    Plane along_y(size);
    scaler.to_grey(first, Colour::luma, grey);
    stream->start(grey);
    scaler.to_grey(second, Colour::luma, grey);
    stream->advance(grey, along_x, along_y);
    return {along_x.to_image(), along_y.to_image()};
}

}  // namespace gbhlfd
