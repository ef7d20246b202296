type t = { id : int64; topic : string; samples : int64 list }

let zigzag n = Int64.(logxor (shift_left n 1) (shift_right n 63))
let unzigzag n = Int64.(logxor (shift_right_logical n 1) (neg (logand n 1L)))

let encode packet =
  let bytes = Bytes.create 256 in
  let cursor = Cursor.over bytes in
  Cursor.write_int64 cursor packet.id;
  Cursor.write_string cursor packet.topic;
  Cursor.write_varint cursor (Int64.of_int (List.length packet.samples));
  List.iter (fun n -> Cursor.write_varint cursor (zigzag n)) packet.samples;
  let length = Cursor.position cursor in
  Bytes.set_int32_le bytes length (Checksum.crc32 bytes ~length);
  Bytes.sub bytes 0 (length + 4)

let decode bytes =
  let length = Bytes.length bytes - 4 in
  if Checksum.crc32 bytes ~length <> Bytes.get_int32_le bytes length then None
  else
    let cursor = Cursor.over bytes in
    let id = Cursor.read_int64 cursor in
    let topic = Cursor.read_string cursor in
    let count = Int64.to_int (Cursor.read_varint cursor) in
    Some { id; topic; samples = List.init count (fun _ -> unzigzag (Cursor.read_varint cursor)) }
