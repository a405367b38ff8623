using System;
using MessagePack;

namespace Footing;

/// <summary>Finds whole messages in a stream. MessagePack's own stream reader starts again after each read, which
/// takes a large answer's size squared.</summary>
internal sealed class Inbox
{
    private const int ReadBytes = 64 << 10;
    private const int MaxBytes = 1 << 30;

    private byte[] bytes = new byte[2 * ReadBytes];
    private int start, end;
    // How far the first message has been passed, and how many of its values are still to come.
    private long scanned, owed = 1;

    /// <summary>Room for the next read. It spoils the messages taken so far.</summary>
    public Memory<byte> Room()
    {
        int kept = end - start;
        if (bytes.Length - end >= ReadBytes) return bytes.AsMemory(end);
        if (kept >= MaxBytes - ReadBytes) throw new FormatException($"a message is over {MaxBytes >> 20} MiB");
        byte[] to = kept + ReadBytes <= bytes.Length ? bytes : new byte[2 * bytes.Length];
        Array.Copy(bytes, start, to, 0, kept);
        (bytes, scanned, start, end) = (to, scanned - start, 0, kept);
        return bytes.AsMemory(end);
    }

    public void Received(int count) => end += count;

    public bool TryTake(out ReadOnlyMemory<byte> message)
    {
        message = default;
        while (owed > 0 && scanned < end && PassOne()) owed--;
        if (owed > 0 || scanned > end) return false;
        message = bytes.AsMemory(start, (int)scanned - start);
        (start, owed) = ((int)scanned, 1);
        return true;
    }

    /// <summary>Passes a value, or the header of an array or a map. False if its header has yet to come whole.</summary>
    private bool PassOne()
    {
        byte code = bytes[scanned];
        // The bytes that hold a length, and those of a value that has none.
        var (width, length) = code switch
        {
            <= MessagePackCode.MaxFixInt or >= MessagePackCode.MinNegativeFixInt => (0, 0L),
            <= MessagePackCode.MaxFixArray => (0, code & 0x0F),
            <= MessagePackCode.MaxFixStr => (0, code & 0x1F),
            MessagePackCode.Nil or MessagePackCode.False or MessagePackCode.True => (0, 0),
            MessagePackCode.UInt8 or MessagePackCode.Int8 => (0, 1),
            MessagePackCode.UInt16 or MessagePackCode.Int16 => (0, 2),
            MessagePackCode.UInt32 or MessagePackCode.Int32 or MessagePackCode.Float32 => (0, 4),
            MessagePackCode.UInt64 or MessagePackCode.Int64 or MessagePackCode.Float64 => (0, 8),
            MessagePackCode.Str8 or MessagePackCode.Bin8 => (1, 0),
            MessagePackCode.Str16 or MessagePackCode.Bin16 or MessagePackCode.Array16 or MessagePackCode.Map16 => (2, 0),
            MessagePackCode.Str32 or MessagePackCode.Bin32 or MessagePackCode.Array32 or MessagePackCode.Map32 => (4, 0),
            _ => throw new FormatException($"no value of the protocol begins with 0x{code:x2}"),
        };
        if (scanned + width >= end) return false;
        for (int i = 1; i <= width; i++) length = length << 8 | bytes[scanned + i];
        scanned += 1 + width;
        var form = MessagePackCode.ToMessagePackType(code);
        if (form == MessagePackType.Array) owed += length;
        else if (form == MessagePackType.Map) owed += 2 * length;
        else scanned += length;
        return true;
    }
}
