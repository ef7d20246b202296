let fnv1a bytes =
  let step hash c = Int64.mul (Int64.logxor hash (Int64.of_int (Char.code c))) 0x100000001b3L in
  Bytes.fold_left step 0xcbf29ce484222325L bytes

let crc_table =
  let rec entry n c =
    if n = 0 then c
    else
      let shifted = Int32.shift_right_logical c 1 in
      entry (n - 1) (if Int32.logand c 1l = 1l then Int32.logxor 0xedb88320l shifted else shifted)
  in
  Array.init 256 (fun i -> entry 8 (Int32.of_int i))

let crc32 bytes ~length =
  let crc = ref (-1l) in
  for i = 0 to length - 1 do
    let index = Int32.to_int !crc lxor Bytes.get_uint8 bytes i land 0xff in
    crc := Int32.logxor crc_table.(index) (Int32.shift_right_logical !crc 8)
  done;
  Int32.lognot !crc
