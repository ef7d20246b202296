let is_letter = function 'a' .. 'z' | 'A' .. 'Z' -> true | _ -> false
let stop_words = [ "ka"; "lo"; "an" ]

let words text =
  String.map (fun c -> if is_letter c then Char.lowercase_ascii c else ' ') text
  |> String.split_on_char ' '
  |> List.filter (fun w -> w <> "" && not (List.mem w stop_words))
