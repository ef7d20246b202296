type t = { bytes : Bytes.t; mutable position : int }

let over bytes = { bytes; position = 0 }
let position t = t.position

let advance t n =
  let at = t.position in
  t.position <- at + n;
  at

let rec write_varint t n =
  let low = Int64.to_int n land 0x7f and rest = Int64.shift_right_logical n 7 in
  if Int64.equal rest 0L then Bytes.set_uint8 t.bytes (advance t 1) low
  else begin
    Bytes.set_uint8 t.bytes (advance t 1) (low lor 0x80);
    write_varint t rest
  end

let read_varint t =
  let rec more n shift =
    let byte = Bytes.get_uint8 t.bytes (advance t 1) in
    let n = Int64.(logor n (shift_left (of_int (byte land 0x7f)) shift)) in
    if byte < 0x80 then n else more n (shift + 7)
  in
  more 0L 0

let write_int64 t n = Bytes.set_int64_be t.bytes (advance t 8) n
let read_int64 t = Bytes.get_int64_be t.bytes (advance t 8)

let write_string t s =
  let length = String.length s in
  write_varint t (Int64.of_int length);
  Bytes.blit_string s 0 t.bytes (advance t length) length

let read_string t =
  let length = Int64.to_int (read_varint t) in
  Bytes.sub_string t.bytes (advance t length) length
